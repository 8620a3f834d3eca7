import numpy as np
import pytest

from edge_sign.bundle import Bundle
from edge_sign.litert import LiteRt
from edge_sign.sign.network import INPUTS, OUTPUTS
from edge_sign_convert.tflite import export_tflite
from edge_sign_train.network import load_network


def test_a_fresh_export_and_the_shipped_file_both_equal_the_keras_model(tmp_path, drawn):
    bundle = Bundle.open("asl")
    network = load_network(bundle)
    export_tflite(network, tmp_path / "model.tflite")
    crop, direction = drawn("V")[48:432:3, 128:512:3], np.float32([0.8, 0.6])
    expected = network.predict({"crop": np.float32(crop[None]), "direction": direction[None]}, verbose=0)
    for path in (tmp_path / "model.tflite", bundle.export("tflite")):
        for name, output in zip(OUTPUTS, LiteRt(path, 1, INPUTS, OUTPUTS)(crop, direction), strict=True):
            assert output == pytest.approx(expected[name][0], abs=1e-3)
