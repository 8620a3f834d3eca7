import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import product

import psutil
import pytest

from edge_sign.bundle import CARD, Bundle
from edge_sign.runtimes import PRECISIONS, SUFFIXES


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_all_nine_files_are_made_and_judged(converted):
    exports = Bundle.open(converted.folder).manifest.exports
    assert [(each.format, each.precision) for each in exports] == list(product(SUFFIXES, PRECISIONS))
    for export in exports:
        assert (export.passed, export.mixed, export.accuracy) == (True, False, 1)
        assert (export.gate["pictures"], export.gate["conclusive"]) == (18, False)
        assert export.gate["loss_low"] < 0 < export.gate["loss_high"]
    for float32, int8 in zip(exports[::3], exports[2::3], strict=True):
        assert converted.size(int8) < 0.35 * converted.size(float32)
        assert int8.gate["landmark_error"] > float32.gate["landmark_error"]


def test_a_confirmer_in_int8_gets_float_files_that_agree_with_it(converted):
    int8, *others = converted.confirmer().manifest.exports
    assert (int8.format, int8.precision) == ("tflite", "int8")
    assert [(each.format, each.precision) for each in others] == list(
        product(("onnx", "openvino"), PRECISIONS[:2])
    )
    assert all(each.passed and each.gate["landmark_error"] > 0 for each in others)


def test_converting_again_replaces_the_files_and_keeps_what_is_the_users(cli, converted, signers, tmp_path):
    out = shutil.copytree(converted.folder, tmp_path / "out")
    replace(converted.manifest, accept_threshold=0.8).write(out)
    for name in (CARD, "notes.txt"):
        (out / name).write_text("mine")
    *files, last = cli(
        "convert",
        "asl",
        "--data",
        signers,
        "--out",
        "out",
        "--format",
        "tflite",
        "--precision",
        "float16",
        "--json",
    ).lines
    assert [each["precision"] for each in files] == ["float32", "float16"]
    assert last == {"bundle": "out", "missing": {}}
    assert Bundle.open(out).manifest.accept_threshold == 0.8
    assert [(out / name).read_text() for name in (CARD, "notes.txt")] == ["mine", "mine"]
    assert not list(out.glob("*.onnx"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "Making tflite failed: its process crashed"),
        ("full disk", "Making tflite failed"),
        ("Ctrl-C", "Making tflite was stopped"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="it limits a running process's file size")
def test_a_failure_names_the_format_and_leaves_the_earlier_bundle(
    bundle_copy, signers, tmp_path, fault, message
):
    before, scratch = contents(tmp_path), tmp_path / "scratch"
    scratch.mkdir()
    command = [
        sys.executable,
        "-m",
        "edge_sign",
        "convert",
        bundle_copy,
        "--data",
        signers,
        "--out",
        bundle_copy,
    ]
    options = {"stderr": subprocess.PIPE, "encoding": "utf-8", "start_new_session": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, **options) as process:
        next(line for line in process.stderr if line.startswith("Making tflite"))
        (worker,) = (
            each for each in psutil.Process(process.pid).children() if "popen_loky" in str(each.cmdline())
        )
        if fault == "crash":
            worker.kill()
        elif fault == "full disk":
            worker.rlimit(psutil.RLIMIT_FSIZE, (10**5, 10**5))
        else:
            os.killpg(process.pid, signal.SIGINT)
        lines = process.stderr.read().splitlines()
    assert process.returncode != 0
    assert len(lines) == 1
    assert message in lines[0]
    assert "is unchanged" in lines[0]
    assert contents(tmp_path) == before


def test_refusals_come_first(cli, signers, bundle_copy):
    assert cli("convert", "arsl", "--data", signers, "--out", bundle_copy).refused(
        "not a bundle of this model"
    )
    assert cli("convert", "arsl", "--data", signers, "--out", "out").refused("no class 'L'")
    assert cli("convert", "asl", "--data", signers, "--out", "out", "--format", "coreml").refused(
        "tflite, onnx"
    )
    assert cli("convert", "asl", "--data", signers, "--out", "out", "--bgr").refused("describes itself")
