import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import cache
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from queue import Queue
from threading import Thread

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from edge_sign import Recognizer
from edge_sign.bundle import STARTERS, Bundle
from edge_sign.camera.live import Live
from edge_sign.drawn.clip import DrawnClip
from edge_sign.errors import SourceLostError
from edge_sign.screen.recording import record
from edge_sign.web.guard import Address

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's children would ignore Ctrl-C
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture, or a file, run in one process and in order."""
    for item in items:
        shared = {"confirmed", "converted", "kits"} & set(item.fixturenames)
        item.add_marker(
            pytest.mark.xdist_group(min(shared, default=f"{item.path.parent.name}-{item.path.stem}"))
        )


@pytest.fixture(scope="session")
def data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public datasets are not beside this checkout")
    return folder


@pytest.fixture
def recognizer():
    with Recognizer("asl", explain=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def drawn():
    """A 640x480 picture of a drawn hand that shows an ASL letter."""

    @cache
    def picture(letter):
        return list(DrawnClip(Bundle.open("asl"), letter, rate=2))[-1].pixels

    return picture


@pytest.fixture(scope="session")
def empty_room():
    return np.full((480, 640, 3), (90, 110, 130), np.uint8)


@pytest.fixture(scope="session")
def save_video():
    def save(path, pictures, rate=10):
        with record(path, rate) as recording:
            for index, picture in enumerate(pictures):
                recording.add(picture, index / rate)
        return path

    return save


@pytest.fixture(scope="session")
def signers(drawn, tmp_path_factory):
    """A dataset of drawn hands: three skin tones as signers, each with three takes of three ASL letters."""
    root = tmp_path_factory.mktemp("signers")
    for (signer, tint), letter in product({"pale": 1.1, "mid": 0.9, "dark": 0.65}.items(), "LVY"):
        (folder := root / signer / letter).mkdir(parents=True)
        for turn in (-8, 0, 8):
            Image.fromarray(np.uint8(np.clip(drawn(letter) * tint, 0, 255))).rotate(turn).save(
                folder / f"{turn}.jpg"
            )
    return root


@pytest.fixture(scope="session")
def converted(signers, tmp_path_factory):
    """The asl starter in every format and precision."""
    from edge_sign_convert.conversion import convert

    return convert("asl", signers, tmp_path_factory.mktemp("converted") / "كل formats").bundle


@pytest.fixture(scope="session")
def confirmed(signers, tmp_path_factory):
    """A briefly trained model, with a confirmer that was trained for it."""
    from edge_sign_train.recipe import Recipe
    from edge_sign_train.run import train

    folder = tmp_path_factory.mktemp("confirmed") / "model"
    train(signers, folder, Recipe(confirm=True, start="asl", steps=60))
    return Bundle.open(folder)


@pytest.fixture(scope="session")
def changed():
    """A runner, with other fields in its manifest."""

    def change(runner, **fields):
        return replace(runner, bundle=Bundle(runner.bundle.folder, replace(runner.bundle.manifest, **fields)))

    return change


@pytest.fixture
def spy(monkeypatch):
    """Gives a list, which gains the instance each time that a method is called."""

    def watch(owner, name):
        calls, original = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda own, *rest: calls.append(own) or original(own, *rest))
        return calls

    return watch


@pytest.fixture
def bundle_copy(tmp_path):
    return Path(shutil.copytree(STARTERS / "asl", tmp_path / "نموذج copy"))


class Finished:
    def __init__(self, process):
        self.status, self.out, self.err = process.returncode, process.stdout, process.stderr

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, cause):
        """Failed with one line on standard error, which names the cause."""
        return self.status != 0 and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **environment):
        command = [sys.executable, "-m", "edge_sign", *map(str, arguments)]
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 300}
        return Finished(subprocess.run(command, cwd=tmp_path, env=os.environ | environment, **options))

    return run


class Webcam:
    """Gives `picture` 30 times a second, or what a function of the seconds returns. None unplugs it."""

    rate = 30

    def __init__(self, picture):
        self.picture = picture

    def open(self):
        if self.picture is None:
            raise SourceLostError("Camera 0 is missing.")
        return closing(Live(self, "Camera 0"))

    def read(self):
        time.sleep(1 / self.rate)
        picture = self.picture(time.monotonic()) if callable(self.picture) else self.picture
        return None if picture is None else (picture.copy(), time.monotonic())

    def release(self):
        pass


@pytest.fixture
def webcam(empty_room):
    return Webcam(empty_room)


@pytest.fixture
def serve():
    """Starts a kiosk or a collector on a thread, and gives its address."""
    running = []

    def start(server, **address):
        urls = Queue()
        thread = Thread(target=server.serve, args=(Address(**{"port": 0} | address), urls.put))
        thread.start()
        running.append(server)
        server.halt = lambda: (server.stop(), thread.join())
        return urls.get(timeout=30)

    yield start
    for server in running:
        server.halt()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """It fails the test if a script throws."""
    context, errors = browser.new_context(viewport={"width": 800, "height": 480}, has_touch=True), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture(scope="session")
def eventually():
    def wait(condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.03)
        return result

    return wait


@pytest.fixture(scope="session")
def fetch():
    def request(url, body=None, **headers):
        """The status and the content. With a body it is a POST."""
        connection = HTTPConnection(url.host, url.port, timeout=30)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", url.raw_path_qs, body, headers)
        response = connection.getresponse()
        content = response.read()
        return response.status, json.loads(content) if "json" in response.getheader(
            "Content-Type", ""
        ) else content

    return request
