import numpy as np
import pytest

from edge_sign import Recognizer
from edge_sign.bundle import Bundle


@pytest.mark.parametrize("model", ["asl", "arsl"])
def test_the_runtime_heat_map_is_autodiff_gradcam(model, drawn):
    import tensorflow as tf

    from edge_sign_train.network import load_network

    bundle = Bundle.open(model)
    network, recognizer = load_network(bundle), Recognizer(model, explain=True)
    for letter in "ABCILVY":
        reading = recognizer.read_still(drawn(letter))
        crop = tf.constant(reading.crop.cut(drawn(letter), bundle.manifest.input_size)[None], tf.float32)
        with tf.GradientTape() as tape:
            outputs = network({"crop": crop, "direction": tf.constant(reading.crop.direction()[None])})
            score = outputs["logits"][0, recognizer.labels.index(reading.label)]
        channel_weights = tape.gradient(score, outputs["features"]).numpy()[0].mean(axis=(0, 1))
        expected = np.maximum(outputs["features"].numpy()[0] @ channel_weights, 0)
        assert np.corrcoef(reading.heatmap.ravel(), expected.ravel())[0, 1] > 0.99
        assert reading.heatmap == pytest.approx(expected / expected.max(), abs=0.02)
