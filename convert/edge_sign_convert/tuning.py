"""Quantization-aware fine-tuning: moves a float TFLite file's weights so that int8 answers as float did.

The kernels that are written lie on int8's levels already, so every format's quantizer keeps them as they are.
"""

from collections.abc import Collection
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from ai_edge_litert import schema_py_generated as schema

from edge_sign.progress import note, track
from edge_sign_convert.crops import Crops
from edge_sign_convert.flatbuffer import WEIGHTED, Flatbuffer
from edge_sign_convert.formats import within
from edge_sign_convert.formats.tflite import ranges_of
from edge_sign_convert.simulation import kernel_step, rounded_kernel, simulate, unknown_operators

_STEPS, _BATCH = 300, 16
_RATE = 0.02  # in int8 levels; at 0.3 MobileNetV3 diverges


def fine_tune(float32: Path, crops: Crops, floats: Collection[int], path: Path) -> bool:
    """Say whether it could be done. `floats` are layers that will not be rounded.

    The head is left alone, because Grad-CAM has a copy of its weights.
    """
    flatbuffer = Flatbuffer(float32)
    if unknown := unknown_operators(flatbuffer):
        note(f"It cannot be fine-tuned: it uses {', '.join(unknown)}.")
        return False
    ranges, ends = ranges_of(flatbuffer, crops), {name: each for each, name in flatbuffer.io_names().items()}
    layers = _layers(flatbuffer, until=ends.get("features"))
    units = {}
    for layer in layers:
        low, high = ranges[layer.outputs[0]]
        units[layer.inputs[1]] = kernel_step(flatbuffer.constant(layer.inputs[1]), flatbuffer.kind(layer))
        units[layer.inputs[2]] = (high - low) / 255
    outputs = ((each.outputs[0], flatbuffer.kind(each) in WEIGHTED) for each in flatbuffer.graph.operators)
    for tensor in within(floats, outputs):
        ranges.pop(tensor, None)
    moves = {tensor: tf.Variable(tf.zeros_like(flatbuffer.constant(tensor))) for tensor in units}
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(_RATE, _STEPS), epsilon=1e-12)
    compared = [ends[name] for name in ("logits", "landmarks", "presence", "features") if name in ends]

    def moved() -> dict[int, tf.Tensor]:
        return {tensor: flatbuffer.constant(tensor) + units[tensor] * moves[tensor] for tensor in units}

    def step(given: dict[int, tf.Tensor]) -> None:
        targets = simulate(flatbuffer, given, {})
        with tf.GradientTape() as tape:
            outputs = simulate(flatbuffer, given | moved(), ranges)
            loss = sum(_relative_error(outputs[each], targets[each]) for each in compared)
        optimizer.apply_gradients(zip(tape.gradient(loss, list(moves.values())), moves.values(), strict=True))

    rng, traced = np.random.default_rng(0), tf.function(step, autograph=False)
    for _ in track(range(_STEPS), "Fine-tuning for int8", _STEPS):
        traced(_inputs(flatbuffer, crops, rng.integers(len(crops), size=_BATCH)))
    tuned = moved()
    for layer in layers:
        kernel, bias = (tuned[tensor] for tensor in layer.inputs[1:])
        if layer.outputs[0] in ranges:
            kernel = rounded_kernel(kernel, flatbuffer.kind(layer))
        flatbuffer.replace_constants(layer, (kernel.numpy(), bias.numpy()))
    flatbuffer.write(path)
    return True


def _layers(flatbuffer: Flatbuffer, until: int | None = None) -> list[schema.OperatorT]:
    """Those with a constant kernel and bias, up to the operator that makes a tensor."""
    layers = []
    for operator in flatbuffer.graph.operators:
        constants = [flatbuffer.constant(each) for each in operator.inputs[1:] if each >= 0]
        if flatbuffer.kind(operator) in WEIGHTED and [each is not None for each in constants] == [True, True]:
            layers.append(operator)
        if operator.outputs[0] == until:
            break
    return layers


def _inputs(flatbuffer: Flatbuffer, crops: Crops, rows: np.ndarray) -> dict[int, tf.Tensor]:
    arrays = {"crop": crops.pixels[rows], "direction": crops.directions[rows]}
    return {
        tensor: tf.constant(arrays[name]) for tensor, name in flatbuffer.io_names().items() if name in arrays
    }


def _relative_error(output: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
    """In units of how much the target varies from crop to crop."""
    return tf.reduce_mean(tf.square(output - target)) / (
        tf.reduce_mean(tf.math.reduce_variance(target, 0)) + 1e-9
    )
