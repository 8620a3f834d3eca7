"""Whole-picture models, which train fast enough to test the loop and the folds with."""

import json
import subprocess
import sys

import numpy as np
import pytest

from edge_sign import Recognizer
from edge_sign.bundle import WEIGHTS, Bundle
from edge_sign_train.recipe import Recipe
from edge_sign_train.run import train

RECIPE = "reads = 'picture'\nsize = 64\nbatch_size = 8\naugment = 'light'\n"
ON_TWO_DEVICES = """
import sys
import tensorflow as tf
from edge_sign_train import hardware
from edge_sign_train.recipe import Recipe
from edge_sign_train.run import train
if __name__ == "__main__":
    (processor,) = tf.config.list_physical_devices("CPU")
    tf.config.set_logical_device_configuration(processor, [tf.config.LogicalDeviceConfiguration()] * 2)
    hardware.ACCELERATOR = "CPU"
    train(sys.argv[1], sys.argv[2], Recipe(start="asl", size=64, batch_size=8, steps=20, workers=2))
"""


def report_of(folder):
    return json.loads((folder / "report.json").read_bytes())


def test_a_killed_run_resumes_to_the_same_weights_and_converts(cli, signers, drawn, eventually, tmp_path):
    (tmp_path / "r.toml").write_text(RECIPE)
    command = "train", signers, "--recipe", "r.toml", "--steps", "200"
    with subprocess.Popen(
        [sys.executable, "-m", "edge_sign", *command, "--out", "model"], cwd=tmp_path
    ) as first:
        eventually((tmp_path / "model.unfinished" / "fold-1.npz").exists, 200)
        first.kill()
    assert not (tmp_path / "model").exists()
    assert "other data or settings" in cli(*command, "--out", "model", "--seed", 1).err
    resumed = cli(*command, "--out", "model")
    assert "Resuming from step" in resumed.err
    assert "Training on the processor" in resumed.err
    assert cli(*command, "--out", "whole").status == 0
    ours, theirs = (np.load(tmp_path / name / WEIGHTS) for name in ("model", "whole"))
    assert all(np.array_equal(ours[name], theirs[name]) for name in theirs)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "r.toml", "whole"]

    options = "--out", "model", "--format", "onnx", "--precision", "float16"
    assert "its training held out" in cli("convert", "model", "--data", signers, *options).out
    recognizer = Recognizer(tmp_path / "model", explain=True, runtime="onnx")
    readings = [recognizer.read(drawn(letter)) for letter in "LVY"]
    assert [(each.label, each.heatmap.shape) for each in readings] == [(each, (2, 2)) for each in "LVY"]
    assert recognizer.read(drawn("Y")[:, ::-1]).heatmap == pytest.approx(
        readings[-1].heatmap[:, ::-1], abs=0.01
    )
    assert cli("eval", signers, "--model", "model", "--json", "--no-report").lines[0]["trained"] == 18


def test_each_signer_is_left_out_and_training_stops_early(signers, tmp_path):
    # So low a rate changes nothing, and the loss cannot fall.
    recipe = Recipe(reads="picture", size=32, epochs=50, patience=2, rate=1e-9, split="leave-one-signer-out")
    assert train(signers, tmp_path / "run", recipe).count == 27
    folds = report_of(tmp_path / "run")["training"]["folds"]
    assert [fold["signers"] for fold in folds] == [["dark"], ["mid"], ["pale"]]
    assert all(fold["steps"] == fold["best_step"] + 2 < 50 for fold in folds)
    assert Bundle.open(tmp_path / "run").manifest == Bundle.open(tmp_path / "run" / "fold-1").manifest


def test_two_virtual_devices_in_mixed_precision_fed_by_two_processes(signers, drawn, tmp_path):
    (tmp_path / "two.py").write_text(ON_TWO_DEVICES)
    subprocess.run(
        [sys.executable, tmp_path / "two.py", signers, tmp_path / "model"], check=True, timeout=300
    )
    training = report_of(tmp_path / "model")["training"]
    assert training["device"] == "2 x virtual CPU, in mixed precision"
    ours, theirs = (np.load(Bundle.open(model).file(WEIGHTS)) for model in (tmp_path / "model", "asl"))
    assert 0 < abs(ours["landmarks/0"] - theirs["landmarks/0"]).max() < 0.05
    assert training["folds"][0]["curve"][-1]["validation_loss"] < 0.9  # chance is 1.1
