"""From TensorFlow to the float32 TFLite file that every other file is made from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import tensorflow as tf

from edge_sign.stderr import silenced
from edge_sign_convert.flatbuffer import Flatbuffer

Graph = Callable[..., dict[str, tf.Tensor]]


def export_tflite(network: keras.Model, path: Path) -> None:
    """Write one of edge-sign's networks."""
    export_graph(*reading_graph(network), path)


def reading_graph(network: keras.Model) -> tuple[Graph, list[tf.TensorSpec]]:
    """The network as a function of one uint8 RGB crop and any direction, and that signature."""

    def read(crop: tf.Tensor, direction: tf.Tensor | None = None) -> dict[str, tf.Tensor]:
        inputs = {"crop": tf.cast(crop, tf.float32), "direction": direction}
        return network({name: inputs[name] for name in network.input}, training=False)

    types = {"crop": tf.uint8, "direction": tf.float32}
    return read, [
        tf.TensorSpec((1, *each.shape[1:]), types[name], name) for name, each in network.input.items()
    ]


def export_graph(graph: Graph, signature: list[tf.TensorSpec], path: Path) -> None:
    with converter_for(graph, signature) as converter:
        path.write_bytes(converter.convert())
    flatbuffer = Flatbuffer(path)
    flatbuffer.shorten_names()
    flatbuffer.write(path)


@contextmanager
def converter_for(graph: Graph, signature: list[tf.TensorSpec]) -> Iterator[tf.lite.TFLiteConverter]:
    """It allows only builtin operators, so that the small runtime loads its file."""
    archive = keras.export.ExportArchive()
    archive.add_endpoint("serving_default", graph, signature)
    with TemporaryDirectory() as folder, silenced():
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)  # a frozen SiLU has none
        archive.write_out(folder, options, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        yield converter
