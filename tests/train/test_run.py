import os
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from edge_sign import Recognizer
from edge_sign.bundle import CARD, Bundle
from edge_sign.dataset.opening import open_dataset
from edge_sign.evaluation import evaluate, score
from edge_sign_train.recipe import Recipe
from edge_sign_train.run import train

NAMES = {"L": "ل", "V": "two", "Y": "[call] me"}


@pytest.fixture
def dataset(signers, tmp_path):
    for folder in signers.glob("*/*"):
        shutil.copytree(folder, tmp_path / "data" / folder.parent.name / NAMES[folder.name])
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


def test_space_del_and_nothing_act_as_such(cli, signers, drawn, empty_room, save_video, tmp_path):
    for folder in signers.glob("*/*"):
        name = {"L": "L", "V": "space", "Y": "del"}[folder.name]
        (
            room := shutil.copytree(folder, tmp_path / "data" / folder.parent.name / name).with_name(
                "nothing"
            )
        ).mkdir(exist_ok=True)
        Image.fromarray(empty_room).save(room / "room.jpg")
    options = "--start", "asl", "--steps", 100, "--json"
    assert cli("train", "data", "--out", "model", *options).lines[0]["accuracy"] == 1
    video = save_video(tmp_path / "in.mp4", [drawn(letter) for letter in "LVLYLVL" for _ in range(10)])
    assert cli("run", "--model", "model", "--source", video).out == "L L L\n"
    assert not Recognizer(tmp_path / "model").read_still(drawn("B")).accepted


def test_refusals_come_before_training_and_leave_nothing(cli, dataset, tmp_path):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": os.devnull, "XDG_CACHE_HOME": str(dataset / ".cache")}
    assert cli("train", dataset, "--out", "model", EDGE_SIGN_WEIGHTS="", **offline).refused(
        "EDGE_SIGN_WEIGHTS"
    )
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(dataset / ".hub")}
    assert cli("train", dataset, "--out", "model", "--backbone", "efficientnet-b0", **no_hub).refused(
        "Hugging Face"
    )
    assert cli("train", dataset, "--out", tmp_path).refused("already exists")
    assert cli("train", dataset, "--out", "model", "--teacher", "asl").refused("other classes")
    assert list(tmp_path.iterdir()) == [dataset]
    (dataset / "mid" / "new").mkdir()
    assert cli("train", dataset, "--out", "model").refused("'new' is empty")
    assert cli("train", dataset / "mid" / "two", "--out", "model").refused("Arrange")
    (tmp_path / "map.csv").write_text("two,\n[call] me,\nnew,\n")
    assert cli("train", dataset, "--out", "model", "--label-map", "map.csv").refused("one class")
    assert cli("train", dataset, "--out", dataset / "model").refused("inside the dataset")


def test_a_starter_learns_a_new_sign_and_keeps_its_own(cli, data, tmp_path):
    with zipfile.ZipFile(data / "digits.zip") as archive:
        fives = [name for name in archive.namelist() if name.startswith("5/")]
        archive.extractall(tmp_path / "few", fives[:8])
        archive.extractall(tmp_path / "others", fives[-40:])
    assert cli("train", "few", "--from", "asl", "--out", "model").status == 0
    adapted = Recognizer(tmp_path / "model")
    assert adapted.labels == (*Recognizer("asl").labels, "5")
    assert evaluate(adapted, tmp_path / "others").accuracy > 0.9
    with open_dataset(data / "asl-unseen.zip") as strangers:
        before, after = score([Recognizer("asl", precision="float32"), adapted], strangers.examples[::3])
    assert after.accuracy > before.accuracy - 0.02
    options = "--data", "few", "--out", "model", "--format", "tflite", "--precision", "float32"
    assert cli("convert", "model", *options).status == 0  # though its confirmer has no such class


def test_two_handed_signs_train_and_are_followed(data, tmp_path):
    # U is two Ls that touch, and Q is an O that a finger points at.
    with zipfile.ZipFile(data / "nsl-voc.zip") as archive:
        archive.extractall(
            tmp_path / "nsl", [name for name in archive.namelist() if name[:2] in ("L_", "U_", "O_", "Q_")]
        )
    result = train(tmp_path / "nsl", tmp_path / "model", Recipe(steps=150))
    assert "two hands: Q, U." in (tmp_path / "model" / CARD).read_text("utf-8")
    with Recognizer(tmp_path / "model") as recognizer, open_dataset(tmp_path / "nsl") as dataset:
        right = []
        for example in (each for each in dataset.examples if each.name in {e.name for e in result.examples}):
            recognizer.reset()
            frames = (np.roll(example.picture(), shift, axis=1) for shift in range(8))
            right.append([recognizer.read(frame).label for frame in frames][-1] == example.label)
    assert sum(right) >= len(right) - 1 >= 7
