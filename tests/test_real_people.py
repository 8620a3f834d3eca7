"""The product's promises, on public pictures of people whom the starters never saw."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_sign import open_source, transcribe
from edge_sign.camera.frames import Frame

CHANGES = {
    "none": lambda pixels: pixels,
    "mirrored": lambda pixels: cv2.flip(pixels, 1),
    "half size": lambda pixels: cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
    "darkened": lambda pixels: cv2.convertScaleAbs(pixels, alpha=0.35),
}


@pytest.mark.parametrize("name", ["HER.mp4", "A.mov", "B.mov"])
@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_videos_are_spelled(cli, data, name, precision):
    result = cli("run", "--source", data / "videos" / name, "--precision", precision)
    assert (result.status, result.out, result.err) == (0, f"{Path(name).stem}\n", "")


@pytest.mark.parametrize(("alphabet", "floor"), [("asl", 0.92), ("arsl", 0.86)])
def test_new_signers_are_read_and_empty_rooms_are_not(data, alphabet, floor):
    script = Path(__file__).parents[1] / "benchmarks" / "accuracy.py"
    scores = json.loads(subprocess.check_output([sys.executable, script, data, "--only", alphabet]))
    assert scores["accuracy"] >= floor
    chance = 0.01 + 2 / scores["count"]  # near ties fall differently on each processor
    assert min(scores["mirrored"], scores["tracked"]) >= scores["accuracy"] - chance
    assert scores["right_that_are_accepted"] >= 0.85
    assert scores["rooms_accepted"] <= 0.01
    if alphabet == "asl":  # the other hands were chosen to show no ASL letter
        assert scores["other_hands_accepted"] <= 4 / 40
        assert scores["accepted_that_are_right"] >= 0.96


def test_names_are_spelled_from_new_signers_stills(data):
    script = Path(__file__).parents[1] / "benchmarks" / "spelling.py"
    scores = json.loads(
        subprocess.check_output([sys.executable, script, data / "asl-unseen.zip", "--names", "4"])
    )
    assert scores["character_error_rate"] < 0.12


@pytest.mark.parametrize("name", ["HER.mp4", "A.mov", "B.mov"])
def test_videos_are_spelled_on_worse_cameras(recognizer, data, name):
    with open_source(data / "videos" / name) as source:
        frames = list(source)
    times = [frame.seconds for frame in frames]
    for (change, changed), rate in product(CHANGES.items(), (10, 15, 30)):
        ticks = np.arange(0, times[-1], 1 / rate)
        video = (Frame(changed(frames[np.searchsorted(times, tick)].pixels), tick) for tick in ticks)
        assert "".join(each.letter for each in transcribe(video, recognizer)) == Path(name).stem, (
            change,
            rate,
        )
