"""The product's promises, on public pictures of people whom the starters never saw."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["HER.mp4", "A.mov", "B.mov"])
@pytest.mark.parametrize("precision", ["float32", "int8"])
def test_videos_are_spelled(cli, data, name, precision):
    result = cli("run", "--source", data / "videos" / name, "--precision", precision)
    assert (result.status, result.out, result.err) == (0, f"{Path(name).stem}\n", "")


@pytest.mark.parametrize(("alphabet", "floor"), [("asl", 0.91), ("arsl", 0.86)])
def test_new_signers_are_read_and_empty_rooms_are_not(data, alphabet, floor):
    script = Path(__file__).parents[1] / "benchmarks" / "accuracy.py"
    scores = json.loads(subprocess.check_output([sys.executable, script, data, "--only", alphabet]))
    assert scores["accuracy"] >= floor
    chance = 0.01 + 2 / scores["count"]  # near ties fall differently on each processor
    assert min(scores["mirrored"], scores["tracked"]) >= scores["accuracy"] - chance
    assert scores["right_that_are_accepted"] >= 0.85
    assert scores["rooms_accepted"] <= 0.01
