import json
import os
import shutil
import signal
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from edge_sign import Recognizer
from edge_sign.bundle import STARTERS, Bundle
from edge_sign.drawn.clip import DrawnClip
from edge_sign.screen.recording import record

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job's children would ignore Ctrl-C
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
