"""From TensorFlow to the float32 TFLite file that every other file is made from."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import tensorflow as tf

from edge_sign.stderr import silenced
from edge_sign_convert.flatbuffer import Flatbuffer

Graph = Callable[..., dict[str, tf.Tensor]]


def export_tflite(network: keras.Model, path: Path) -> None:
    """Write one of edge-sign's networks. The file takes one uint8 RGB crop and its direction."""
    size = network.input["crop"].shape[1]

    def read(crop: tf.Tensor, direction: tf.Tensor) -> dict[str, tf.Tensor]:
        return network({"crop": tf.cast(crop, tf.float32), "direction": direction}, training=False)

    signature = [
        tf.TensorSpec((1, size, size, 3), tf.uint8, name="crop"),
        tf.TensorSpec((1, 2), tf.float32, name="direction"),
    ]
    export_graph(read, signature, path)


def export_graph(graph: Graph, signature: list[tf.TensorSpec], path: Path) -> None:
    """Only builtin operators are allowed, so that the small runtime loads the file."""
    archive = keras.export.ExportArchive()
    archive.add_endpoint("serving_default", graph, signature)
    with TemporaryDirectory() as folder, silenced():
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)  # a frozen SiLU has none
        archive.write_out(folder, options, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        path.write_bytes(converter.convert())
    flatbuffer = Flatbuffer(path)
    flatbuffer.shorten_names()
    flatbuffer.write(path)
