"""Keras files, SavedModels, and timm weights by way of Keras."""

from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from edge_sign.arrays import Floats
from edge_sign.errors import EdgeSignError
from edge_sign.sign.network import softmax
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.original import Original, not_a_classifier, unreadable
from edge_sign_convert.keras_export import export_graph


def open_keras(path: Path, description: Description) -> Original:
    try:
        model = keras.saving.load_model(path, compile=False, safe_mode=True)
    except Exception as error:  # Keras passes on whatever its readers raise
        raise unreadable(path, "a Keras model", error) from None
    return _of_keras(model, path, description)


def open_timm(path: Path, description: Description) -> Original:
    if not description.backbone:
        raise EdgeSignError(f"Say which network the weights in {path} are for, with --backbone.")
    build = entry_points(group="edge_sign")["timm_classifier"].load()
    return _of_keras(build(description.backbone, path, description.shape(None, None)), path, description)


def open_saved_model(path: Path, description: Description) -> Original:
    try:
        saved = tf.saved_model.load(str(path))
        serve = saved.signatures["serving_default"]
    except Exception as error:
        raise unreadable(path, "a SavedModel with a serving_default signature", error) from None
    inputs = serve.structured_input_signature[1]

    def call(x: tf.Tensor, _owner_of_its_variables: object = saved) -> Any:
        return serve(**dict.fromkeys(inputs, x))

    return _original(call, list(inputs.values()), path, description)


def _of_keras(model: keras.Model, path: Path, description: Description) -> Original:
    built = getattr(model, "inputs", None) or [keras.Input((None, None, 3))]
    return _original(lambda x: model(x, training=False), built, path, description)


def _original(
    call: Callable[[tf.Tensor], Any], inputs: list[Any], path: Path, description: Description
) -> Original:
    if len(inputs) != 1 or len(inputs[0].shape) != 4 or inputs[0].shape[3] not in (1, 3):
        raise not_a_classifier(path)
    _, height, width, channels = inputs[0].shape
    shape = description.shape(height, width)
    matrix, offset = description.preprocessing(channels)
    traced = tf.function(call, autograph=False).get_concrete_function(tf.TensorSpec((1, *shape, channels)))
    frozen = convert_variables_to_constants_v2(traced, aggressive_inlining=True)
    if [len(output.shape) for output in frozen.outputs] != [2]:
        raise not_a_classifier(path)
    logits = frozen.outputs[0]
    while logits.op.type == "Identity":
        logits = logits.op.inputs[0]
    softened = logits.op.type == "Softmax"
    ends = {"logits": logits.op.inputs[0] if softened else logits}
    pools = [op for op in frozen.graph.get_operations() if op.type in ("Mean", "AvgPool")]
    if pools and len(pools[-1].inputs[0].shape) == 4:
        ends["features"] = pools[-1].inputs[0]
    opened = frozen.prune(frozen.inputs[0], ends)

    def probabilities(picture: Floats) -> Floats:
        scores = tf.nest.flatten(traced(tf.constant(picture)))[0].numpy()[0]
        return scores if softened else softmax(scores)

    def read(crop: tf.Tensor) -> dict[str, tf.Tensor]:
        return opened(tf.nn.conv2d(tf.cast(crop, tf.float32), matrix[None, None], 1, "VALID") + offset)

    signature = [tf.TensorSpec((1, *shape, 3), tf.uint8, name="crop")]
    return Original("tflite", shape, channels, probabilities, lambda out: export_graph(read, signature, out))
