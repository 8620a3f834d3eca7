import os

import numpy as np
import pytest
from PIL import Image

from edge_sign import Recognizer
from edge_sign.bundle import CARD, Bundle

NAMES = {"L": "ل", "V": "two", "Y": "[call] me"}


@pytest.fixture
def dataset(drawn, tmp_path):
    for signer, tint in (("pale", 1.1), ("mid", 0.9), ("dark", 0.65)):
        for letter, label in NAMES.items():
            (folder := tmp_path / "data" / signer / label).mkdir(parents=True)
            for turn in (-8, 0, 8):
                picture = Image.fromarray(np.uint8(np.clip(drawn(letter) * tint, 0, 255)))
                picture.rotate(turn).save(folder / f"{turn}.jpg")
    return tmp_path / "data"


def test_train_then_distil_then_run(cli, dataset, drawn, tmp_path):
    (dataset / "mid" / "two" / "broken.jpg").touch()
    first = cli(
        "train", dataset, "--out", "big", "--backbone", "hand-full", "--steps", 40, "--validate-on", "dark"
    )
    assert first.status == 0, first.err
    assert "not trained on (dark)" in first.out
    assert "mid/two/broken.jpg is empty" in first.err

    options = "--teacher", "big", "--start", "asl", "--hands", dataset / "pale", "--steps", 40, "--json"
    (result,) = cli("train", dataset, "--out", "small", *options).lines
    assert (result["count"], result["signers"]) == (9, {"dark": 1.0})
    recognizer = Recognizer(tmp_path / "small", explain=True)
    assert {letter: recognizer.read_still(drawn(letter)).text for letter in NAMES} == NAMES
    assert "dark" not in Bundle.open(tmp_path / "small").manifest.trained_on
    assert str(tmp_path) not in (tmp_path / "small" / CARD).read_text("utf-8")


def test_refusals_come_before_training_and_leave_nothing(cli, dataset, tmp_path):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": os.devnull, "XDG_CACHE_HOME": str(dataset / ".cache")}
    assert cli("train", dataset, "--out", "model", EDGE_SIGN_WEIGHTS="", **offline).refused(
        "EDGE_SIGN_WEIGHTS"
    )
    assert cli("train", dataset, "--out", dataset).refused("already exists")
    assert cli("train", dataset, "--out", "model", "--teacher", "asl").refused("other classes")
    assert list(tmp_path.iterdir()) == [dataset]
