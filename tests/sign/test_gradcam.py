import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_sign import Recognizer
from edge_sign.bundle import Bundle
from edge_sign.confirmer import SHARE
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.reading import readable
from edge_sign.hand.crop import pixel_grid
from edge_sign.selection import runners
from edge_sign.sign.gradcam import ACTIVATIONS


def autodiff(network, picture, crop, index):
    """A still's logit is the mean of two passes, so its Grad-CAM is over both their feature maps."""
    import tensorflow as tf

    pixels, direction = crop.cut(picture, network.input["crop"].shape[1]), crop.direction()
    inputs = {
        "crop": np.float32([pixels, pixels[:, ::-1]]),
        "direction": np.float32([direction, direction * (1, -1)]),
    }
    with tf.GradientTape() as tape:
        outputs = network(tf.nest.map_structure(tf.constant, inputs))
        logit = tf.reduce_mean(outputs["logits"][:, index])
    channel_weights = tape.gradient(logit, outputs["features"]).numpy().sum(axis=(1, 2))
    plain, mirrored = np.einsum("nijc,nc->nij", outputs["features"].numpy(), channel_weights)
    return plain + mirrored[:, ::-1]


def assert_is_autodiff_gradcam(network, recognizer, picture):
    reading = recognizer.read_still(picture)
    expected = autodiff(network, picture, reading.crop, recognizer.labels.index(reading.label)).clip(0)
    precision = recognizer.runner.export.precision
    least = 0.9 if precision == "int8" else 0.99  # rounding switches some of the head's units on or off
    assert np.corrcoef(reading.heatmap.ravel(), expected.ravel())[0, 1] > least
    if precision == "float32":
        assert reading.heatmap == pytest.approx(expected / expected.max(), abs=0.02)


@pytest.mark.parametrize("model", ["asl", "arsl"])
def test_the_small_networks_heat_maps(model, drawn, changed):
    from edge_sign_train.network import load_network

    bundle = Bundle.open(model)
    network = load_network(bundle)
    for runner in runners(bundle, "litert"):
        recognizer = Recognizer(changed(runner, confirmer=None), explain=True)
        for letter in "ABCILVY":
            assert_is_autodiff_gradcam(network, recognizer, drawn(letter))


def test_every_formats_heat_map(converted, drawn, changed):
    from edge_sign_train.network import load_network

    network = load_network(converted)
    for runner in runners(converted):
        recognizer = Recognizer(changed(runner, confirmer=None), explain=True)
        assert_is_autodiff_gradcam(network, recognizer, drawn("V"))


def test_a_confirmed_heat_map_is_that_of_both_networks_score(confirmed, drawn):
    from edge_sign_train.network import load_network

    recognizer = Recognizer(confirmed.folder, explain=True)
    reading = recognizer.read_still(drawn("V"))
    small, large = (
        autodiff(load_network(each), drawn("V"), reading.crop, recognizer.labels.index(reading.label))
        / each.manifest.temperature
        for each in (confirmed, confirmed.confirmer())
    )
    expected = (SHARE * large + (1 - SHARE) * cv2.resize(small, large.shape)).clip(0)
    assert reading.heatmap == pytest.approx(expected / expected.max(), abs=0.02)


def test_hiding_the_hottest_cells_costs_more_than_hiding_others(recognizer, data):
    rng, left = np.random.default_rng(0), []
    with open_dataset(data / "asl-unseen.zip") as strangers:
        for _, picture in readable(strangers.examples[::12]):
            if not (reading := recognizer.read_still(picture)).accepted:
                continue
            heat, index = reading.heatmap, recognizer.labels.index(reading.label)
            for ranks in (heat, rng.random(heat.shape)):
                cells = np.uint8(ranks >= np.sort(ranks, axis=None)[-3]).repeat(20, 0).repeat(20, 1)
                grid = pixel_grid(reading.crop.to_frame(), len(cells))
                hidden = cv2.warpAffine(cells, grid, picture.shape[1::-1])[..., None]
                after = recognizer.read_still(np.where(hidden, np.uint8(128), picture))
                left.append(after.probabilities[index] if after.label else 0)
    assert np.mean(left[::2]) < np.mean(left[1::2]) - 0.15


@given(st.sampled_from(sorted(ACTIVATIONS)), st.integers(-90, 90))
def test_each_slope_is_its_activations_derivative(name, tenths):
    x, (value, slope) = np.array([tenths / 10 + 0.05]), ACTIVATIONS[name]
    assert slope(x) * 1.0 == pytest.approx((value(x + 1e-4) - value(x - 1e-4)) / 2e-4, abs=1e-5)
