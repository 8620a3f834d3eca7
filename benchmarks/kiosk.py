"""Measures `edge-sign kiosk` from outside: its delay to the page in Chromium, its load, and many viewers.

The camera is a 640x480 Motion-JPEG file played at 30 frames a second, so decoding is part of the load.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import aiohttp
import cv2
import numpy as np
import psutil
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from edge_sign import open_source
from edge_sign.dataset.opening import open_pictures
from edge_sign.dataset.reading import readable

SIZE, RATE, WARM_UP, VIEWERS = (640, 480), 30, 5, 20
# From the frame's arrival in the server to the start of the paint that shows its result.
DELAYS = """() => {
    window.delays = [];
    const note = (scene) => delays.push(Date.now() - scene.captured * 1000);
    addEventListener("scene", ({detail}) => requestAnimationFrame(() => note(detail)));
}"""


def save(path, pictures, seconds):
    """As a webcam would give them, noise included."""
    rng, frames = np.random.default_rng(0), []
    for picture in pictures:
        fitted = np.asarray(ImageOps.fit(Image.fromarray(picture), SIZE))
        frames.append(cv2.add(fitted[..., ::-1], rng.integers(8, size=fitted.shape, dtype=np.uint8)))
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, SIZE)
    for frame in islice(cycle(frames + frames[::-1]), (seconds + 2 * WARM_UP) * RATE):
        writer.write(frame)
    writer.release()
    return path


@contextmanager
def kiosk(video):
    command = [sys.executable, "-m", "edge_sign", "kiosk", "--source", video, "--port", "0", "--json"]
    with psutil.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield server, json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def watch(server, url, seconds):
    server.cpu_percent()
    before, peak = server.memory_info().rss, 0
    for _ in range(seconds):
        time.sleep(1)
        peak = max(peak, server.memory_info().rss)
    health = json.load(urlopen(f"{url}health"))
    return {
        "percent_of_a_core": server.cpu_percent(),
        "frames_per_second": health["frames_per_second"],
        "recognition_ms": health["latency_ms"],
        "memory_mb": [round(each / 1e6, 1) for each in (before, peak)],
    }


def in_chromium(video, seconds, size):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        with kiosk(video) as (server, url):
            page.goto(url)
            time.sleep(WARM_UP)
            page.evaluate(DELAYS)
            result = watch(server, url, seconds)
            delays = page.evaluate("delays")
    median, slowest = np.percentile(delays, (50, 99)).round(1).tolist()
    return result | {"scenes_shown": len(delays), "to_the_page_ms": {"median": median, "p99": slowest}}


async def with_viewers(video, seconds, lively, stalled):
    async def answer(viewer):
        async for _ in viewer:
            await viewer.send_str("")

    with kiosk(video) as (server, url):
        async with aiohttp.ClientSession() as session:
            viewers = [await session.ws_connect(f"{url}live?video") for _ in range(lively + stalled)]
            tasks = [asyncio.create_task(answer(viewer)) for viewer in viewers[:lively]]
            await asyncio.sleep(WARM_UP)
            result = await asyncio.to_thread(watch, server, url, seconds)
            for task in tasks:
                task.cancel()
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with videos/HER.mp4 and no-sign.zip")
    parser.add_argument("--seconds", type=int, default=20, help="for each case")
    arguments = parser.parse_args()
    seconds = arguments.seconds
    with TemporaryDirectory() as scratch:
        with open_source(arguments.data / "videos" / "HER.mp4") as frames:
            signing = save(Path(scratch, "signing.avi"), (frame.pixels for frame in frames), seconds)
        with open_pictures(arguments.data / "no-sign.zip") as pictures:
            _, room = next(readable(each for each in pictures if each.name.startswith("rooms/")))
        empty = save(Path(scratch, "empty.avi"), [room] * RATE, seconds)
        cases = {
            "signing, 800x480": lambda: in_chromium(signing, seconds, (800, 480)),
            "signing, 1920x1080": lambda: in_chromium(signing, seconds, (1920, 1080)),
            "nobody there": lambda: in_chromium(empty, seconds, (800, 480)),
            "1 viewer": lambda: asyncio.run(with_viewers(signing, seconds, 1, 0)),
            f"{VIEWERS} viewers": lambda: asyncio.run(with_viewers(signing, seconds, VIEWERS, 0)),
            f"1 viewer, {VIEWERS} stalled": lambda: asyncio.run(with_viewers(signing, seconds, 1, VIEWERS)),
        }
        for name, case in cases.items():
            print(json.dumps({"case": name, **case()}), flush=True)


if __name__ == "__main__":
    main()
