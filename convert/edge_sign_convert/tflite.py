"""TFLite, with builtin operators only, so that the small runtime loads it."""

from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import tensorflow as tf

from edge_sign.stderr import silenced


def export_tflite(network: keras.Model, path: Path) -> None:
    """Write a float32 file that takes one uint8 RGB crop and its direction."""
    size = network.input["crop"].shape[1]

    def read(crop: tf.Tensor, direction: tf.Tensor) -> dict[str, tf.Tensor]:
        return network({"crop": tf.cast(crop, tf.float32), "direction": direction}, training=False)

    signature = [
        tf.TensorSpec((1, size, size, 3), tf.uint8, name="crop"),
        tf.TensorSpec((1, 2), tf.float32, name="direction"),
    ]
    archive = keras.export.ExportArchive()
    archive.track(network)
    archive.add_endpoint("serving_default", read, signature)
    with TemporaryDirectory() as folder, silenced():
        archive.write_out(folder, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        path.write_bytes(converter.convert())
