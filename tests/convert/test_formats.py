import os
import platform
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from edge_sign.bundle import Bundle, parts
from edge_sign.runner import Runner
from edge_sign.runtimes import SUFFIXES, own_runtime
from edge_sign.sign.network import INPUTS, OUTPUTS
from edge_sign_convert.equalising import equalise
from edge_sign_convert.formats import open_format, translate, within
from edge_sign_convert.keras_export import export_tflite
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.network import Architecture, load_network

OLD_RUNTIME = """
import sys
import numpy as np
from tflite_runtime.interpreter import Interpreter
for path in sys.argv[2:]:
    run = Interpreter(path).get_signature_runner()
    outputs = run(crop=np.load(sys.argv[1])[:1], direction=np.float32([[1, 0]]))
    print(*outputs["features"].mean(axis=(0, 1, 2)))
"""


@pytest.fixture(scope="module", params=BACKBONES)
def exported(request, make_crops, tmp_path_factory):
    """A pretrained backbone's Keras outputs on one crop, and a folder with its nine files."""
    name, folder, crops = request.param, tmp_path_factory.mktemp("formats"), make_crops(64, 8)
    network = Architecture(name, classes=5, size=64).build()
    BACKBONES[name].load(network)
    export_tflite(network, source := folder / "keras.tflite")
    for format, suffix in SUFFIXES.items():
        translate(source, format, source := folder / f"float32{suffix}")
        open_format(format).write_float16(source, folder / f"float16{suffix}")
        mixed = open_format(format).quantizer(source, crops).write(folder / f"int8{suffix}")
        assert mixed == (format == "openvino" and name.startswith("efficientnet-b"))  # NNCF's own choice
    outputs = network({"crop": np.float32(crops.pixels[:1]), "direction": crops.directions[:1]})
    return folder, crops, [np.array(outputs[name])[0] for name in OUTPUTS]


def run(path, format, crops):
    return own_runtime(format).load(path, 1, INPUTS, OUTPUTS)(*next(iter(crops)))


@pytest.mark.parametrize("format", SUFFIXES)
def test_float32_equals_keras_and_the_smaller_files_give_the_same_outputs(exported, format):
    folder, crops, expected = exported
    paths = {
        precision: folder / f"{precision}{SUFFIXES[format]}" for precision in ("float32", "float16", "int8")
    }
    for output, wanted in zip(run(paths["float32"], format, crops), expected, strict=True):
        assert output == pytest.approx(wanted, abs=1e-3, rel=1e-3)
    for precision, most in (("float16", 0.55), ("int8", 0.45)):
        outputs = run(paths[precision], format, crops)
        assert [(each.shape, each.dtype) for each in outputs] == [
            (each.shape, np.float32) for each in expected
        ]
        size, whole = (
            sum(part.stat().st_size for part in parts(paths[each])) for each in (precision, "float32")
        )
        assert size < most * whole
    assert np.corrcoef(run(paths["float16"], format, crops)[3].ravel(), expected[3].ravel())[0, 1] > 0.99


def test_equalising_changes_nothing_in_float(exported, tmp_path):
    folder, crops, expected = exported
    equalise(folder / "float32.tflite", crops, tmp_path / "equal.tflite")
    for output, wanted in zip(run(tmp_path / "equal.tflite", "tflite", crops), expected, strict=True):
        assert output == pytest.approx(wanted, abs=0.02, rel=0.01)


def test_the_onnx_file_takes_a_batch(exported):
    folder, crops, expected = exported
    session = onnxruntime.InferenceSession(folder / "float32.onnx")
    (logits,) = session.run(["logits"], {"crop": np.array(crops.pixels), "direction": crops.directions})
    assert logits.shape == (8, 5)
    assert logits[0] == pytest.approx(expected[0], abs=1e-3, rel=1e-3)


@pytest.fixture(scope="module")
def old_runtime(tmp_path_factory):
    if sys.version_info >= (3, 12) or platform.system() != "Linux":
        pytest.skip("tflite-runtime 2.14 has no wheel for this Python")
    folder = tmp_path_factory.mktemp("tflite-runtime")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", folder]
    subprocess.run([*pip, "tflite-runtime==2.14.0", "numpy<2"], check=True, capture_output=True)
    return os.environ | {"PYTHONPATH": str(folder)}


def test_tflite_runtime_2_14_runs_the_files(exported, old_runtime):
    paths = [exported[0] / f"{precision}.tflite" for precision in ("float32", "float16", "int8")]
    lines = subprocess.check_output(
        [sys.executable, "-S", "-c", OLD_RUNTIME, exported[1].path, *paths], env=old_runtime, text=True
    )
    inputs = np.array(exported[1].pixels[0]), np.float32([1, 0])
    models = (own_runtime("tflite").load(path, 1, INPUTS, ("features",)) for path in paths)
    new = [model(*inputs)[0].mean(axis=(0, 1)) for model in models]
    old = [np.float32(line.split()) for line in lines.splitlines()]
    likeness_old, likeness_new = (np.corrcoef(new[0], each)[0, 1:] for each in (old, new))
    assert likeness_old[:2].min() > 0.99
    # Unrepaired, EfficientNet in int8 is mostly rounding noise, which each runtime makes differently.
    assert likeness_old[2] > likeness_new[2] - 0.1


@pytest.mark.parametrize("name", ["asl", "arsl"])
def test_a_starters_float_file_equals_its_keras_model(name, make_crops):
    bundle = Bundle.open(name)
    crops = make_crops(bundle.manifest.input_size, 1)
    expected = load_network(bundle)({"crop": np.float32(crops.pixels), "direction": crops.directions})
    for name, output in zip(
        OUTPUTS, Runner.of(bundle).load(INPUTS, OUTPUTS)(*next(iter(crops))), strict=True
    ):
        assert output == pytest.approx(np.array(expected[name])[0], abs=1e-3)


def test_a_layer_owns_the_operators_up_to_the_next():
    operators = [("cast", False), ("conv", True), ("relu", False), ("dense", True), ("add", False)]
    assert within({0}, operators) == ["cast", "conv", "relu"]
    assert within({1}, operators) == ["dense", "add"]
