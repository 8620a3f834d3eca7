"""Rounds a network's weights as int8 will, and moves each bias against the mean error that this makes.

After a ReLU every input is positive, so rounding errors add up to an offset, where they might cancel.
"""

from pathlib import Path

import numpy as np

from edge_sign.arrays import Floats
from edge_sign_convert.crops import Crops
from edge_sign_convert.flatbuffer import WEIGHTED, Flatbuffer
from edge_sign_convert.formats import CALIBRATION_CROPS


def centre(float32: Path, crops: Crops, path: Path) -> None:
    """From one float TFLite file to another."""
    flatbuffer, feeds = Flatbuffer(float32), crops.feeds(CALIBRATION_CROPS)
    layers = [each for each in flatbuffer.graph.operators if flatbuffer.kind(each) in WEIGHTED]
    means: dict[int, Floats] = {}
    for run in flatbuffer.activations(feeds):
        for tensor in {layer.inputs[0] for layer in layers} & set(run):
            mean = run[tensor].reshape(-1, run[tensor].shape[-1]).mean(axis=0)
            means[tensor] = means.get(tensor, 0) + mean / len(feeds)
    for layer in layers:
        source, kernel, *rest = layer.inputs
        weights = flatbuffer.constant(kernel)
        if weights is None or weights.shape[-1] != len(means.get(source, ())):
            continue
        axes = (0, 1, 2) if flatbuffer.kind(layer) == "DEPTHWISE_CONV_2D" else tuple(range(1, weights.ndim))
        step = np.maximum(abs(weights).max(axis=axes, keepdims=True), 1e-12) / 127
        rounded = np.round(weights / step) * step
        bias = flatbuffer.constant(rest[0]) if rest and rest[0] >= 0 else 0
        flatbuffer.replace_constants(layer, (rounded, bias - ((rounded - weights) * means[source]).sum(axes)))
    flatbuffer.write(path)
