import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_sign import Recognizer
from edge_sign.bundle import Bundle
from edge_sign.sign.gradcam import ACTIVATIONS


def assert_is_autodiff_gradcam(network, recognizer, picture):
    """A still's score is the sum of two passes, so its Grad-CAM is over both their feature maps."""
    import tensorflow as tf

    reading = recognizer.read_still(picture)
    crop, direction = reading.crop.cut(picture, 128), reading.crop.direction()
    inputs = {
        "crop": np.float32([crop, crop[:, ::-1]]),
        "direction": np.float32([direction, direction * (1, -1)]),
    }
    with tf.GradientTape() as tape:
        outputs = network(tf.nest.map_structure(tf.constant, inputs))
        score = tf.reduce_sum(outputs["logits"][:, recognizer.labels.index(reading.label)])
    channel_weights = tape.gradient(score, outputs["features"]).numpy().mean(axis=(1, 2))
    plain, mirrored = np.einsum("nijc,nc->nij", outputs["features"].numpy(), channel_weights)
    expected = np.maximum(plain + mirrored[:, ::-1], 0)
    precision = recognizer.runner.export.precision
    least = 0.9 if precision == "int8" else 0.99  # rounding switches some of the head's units on or off
    assert np.corrcoef(reading.heatmap.ravel(), expected.ravel())[0, 1] > least
    if precision == "float32":
        assert reading.heatmap == pytest.approx(expected / expected.max(), abs=0.02)


@pytest.mark.parametrize("model", ["asl", "arsl"])
def test_the_starters_heat_maps(model, drawn):
    from edge_sign_train.network import load_network

    network = load_network(Bundle.open(model))
    for precision in ("float32", "int8"):
        recognizer = Recognizer(model, explain=True, precision=precision)
        for letter in "ABCILVY":
            assert_is_autodiff_gradcam(network, recognizer, drawn(letter))


def test_every_formats_heat_map(converted, drawn):
    from edge_sign.selection import runners
    from edge_sign_train.network import load_network

    network = load_network(converted)
    for runner in runners(converted):
        assert_is_autodiff_gradcam(network, Recognizer(runner, explain=True), drawn("V"))


@given(st.sampled_from(sorted(ACTIVATIONS)), st.integers(-90, 90))
def test_each_slope_is_its_activations_derivative(name, tenths):
    x, (value, slope) = np.array([tenths / 10 + 0.05]), ACTIVATIONS[name]
    assert slope(x) * 1.0 == pytest.approx((value(x + 1e-4) - value(x - 1e-4)) / 2e-4, abs=1e-5)
