"""Rescales a network's channels to like ranges, without changing what it computes.

All of a tensor's channels share 256 levels. In MobileNetV3 and EfficientNet some channels are a hundred
times larger than others, and leave those a level or two: this is what makes int8 collapse. So each
layer divides its output channels by their ranges, and the next layer's weights multiply them back.

A ReLU lets such a scale through. A swish, x * gate(x), does so if its gate is given the true x, which
takes one more depthwise layer.
"""

from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from edge_sign.arrays import Floats
from edge_sign_convert.crops import Crops
from edge_sign_convert.flatbuffer import WEIGHTED, Flatbuffer
from edge_sign_convert.formats import CALIBRATION_CROPS

_FUSED = schema.ActivationFunctionType
_TRANSPARENT = ("PAD", "MEAN", "MAX_POOL_2D", "HARD_SWISH", "MUL")
_MOST_GAIN = 64  # or a channel that was silent in calibration would swamp the others when it wakes
_HEADROOM = 1.5  # over a channel's largest value in calibration, before a ReLU6 may clip it
_LEAST_WEIGHT = 1e-4  # times the largest input, as a share of the bias


def equalise(float32: Path, crops: Crops, path: Path) -> None:
    """From one float TFLite file to another."""
    flatbuffer = Flatbuffer(float32)
    peaks: dict[int, Floats] = {}
    for run in flatbuffer.activations(crops.feeds(CALIBRATION_CROPS)):
        for tensor, values in run.items():
            peak = abs(values).reshape(-1, values.shape[-1] if values.ndim else 1).max(axis=0)
            peaks[tensor] = np.maximum(peaks.get(tensor, 0), peak)
    _Rescaling(flatbuffer, peaks).apply()
    flatbuffer.write(path)


class _Rescaling:
    def __init__(self, flatbuffer: Flatbuffer, peaks: dict[int, Floats]) -> None:
        self._flatbuffer, self._peaks, self._readers = flatbuffer, peaks, flatbuffer.readers()
        self._scales: dict[int, Floats] = {}  # a tensor's true values are its stored ones times these

    def apply(self) -> None:
        flatbuffer, scales, operators = self._flatbuffer, self._scales, []
        for operator in flatbuffer.graph.operators:
            kind, source, output = flatbuffer.kind(operator), operator.inputs[0], operator.outputs[0]
            given = [scales[tensor] for tensor in operator.inputs if tensor in scales]
            if kind in WEIGHTED:
                self._rescale(operator)
            elif given and kind == "LOGISTIC":
                operators.append(self._restored(source, 0, _FUSED.NONE))
                operator.inputs = operators[-1].outputs
            elif given and kind == "HARD_SWISH":
                operators.append(self._restored(source, 3, _FUSED.RELU6))
                inputs = source, operators[-1].outputs[0]
                operator = flatbuffer.operator("MUL", schema.MulOptionsT(), inputs, output)
                scales[output] = scales[source] / np.float32(6)
            elif given:
                scales[output] = np.prod(given, axis=0)
            operators.append(operator)
        flatbuffer.graph.operators = operators

    def _rescale(self, layer: schema.OperatorT) -> None:
        flatbuffer, (source, kernel, *rest), output = self._flatbuffer, layer.inputs, layer.outputs[0]
        if not self._plain(layer):
            return
        weights, bias = (
            flatbuffer.constant(kernel),
            flatbuffer.constant(rest[0]) if rest and rest[0] >= 0 else 0,
        )
        peaks, fused = self._peaks[output], layer.builtinOptions.fusedActivationFunction
        scale = np.ones_like(peaks)
        if self._free(output) and peaks.any():
            if fused in (_FUSED.NONE, _FUSED.RELU):
                scale = np.maximum(peaks / peaks.max(), 1 / _MOST_GAIN)
            elif fused == _FUSED.RELU6:
                scale = np.clip(peaks * _HEADROOM / 6, 1 / _MOST_GAIN, 1)
            self._scales[output] = scale
        depthwise = flatbuffer.kind(layer) == "DEPTHWISE_CONV_2D"  # its one channel axis is the last
        weights = weights * self._scales.get(source, 1)
        weights = weights / (scale if depthwise else scale.reshape(-1, *[1] * (weights.ndim - 1)))
        bias = bias / scale
        # A bias is counted in its kernel's steps, and would overflow 32 bits where the kernel has died away.
        kernels = np.moveaxis(weights, -1 if depthwise else 0, 0)
        least = (
            _LEAST_WEIGHT * abs(bias) / max((self._peaks[source] / self._scales.get(source, 1)).max(), 1e-6)
        )
        dead = abs(kernels).reshape(len(bias), -1).max(axis=1) < least
        kernels[(dead, *[0] * (weights.ndim - 1))] = least[dead]
        flatbuffer.replace_constants(layer, (weights, bias))

    def _plain(self, layer: schema.OperatorT) -> bool:
        """Whether a layer has constant weights, whose last axis is its input's channels."""
        weights, source = self._flatbuffer.constant(layer.inputs[1]), self._peaks.get(layer.inputs[0])
        return weights is not None and source is not None and weights.shape[-1] == len(source)

    def _free(self, tensor: int) -> bool:
        """Whether everything that reads a tensor can undo or pass on a scale."""
        flatbuffer, readers = self._flatbuffer, self._readers[tensor]
        kinds = [flatbuffer.kind(reader) for reader in readers]
        if tensor in flatbuffer.graph.outputs:
            return False
        if {"HARD_SWISH", "LOGISTIC"} & set(kinds) and len(flatbuffer.graph.tensors[tensor].shape) != 4:
            return False
        if kinds == ["LOGISTIC", "MUL"]:
            readers, kinds = readers[1:], kinds[1:]
        return all(
            self._plain(reader) if kind in WEIGHTED else kind in _TRANSPARENT and self._passes(tensor, reader)
            for reader, kind in zip(readers, kinds, strict=True)
        )

    def _passes(self, tensor: int, reader: schema.OperatorT) -> bool:
        output = reader.outputs[0]
        fused = getattr(reader.builtinOptions, "fusedActivationFunction", _FUSED.NONE)
        same_channels = len(self._peaks[output]) == len(self._peaks[tensor])
        return same_channels and fused in (_FUSED.NONE, _FUSED.RELU) and self._free(output)

    def _restored(self, tensor: int, offset: float, fused: int) -> schema.OperatorT:
        """A depthwise layer that gives a tensor's true values, plus an offset."""
        flatbuffer, scale = self._flatbuffer, self._scales[tensor]
        options = schema.DepthwiseConv2DOptionsT()
        options.strideW = options.strideH = options.depthMultiplier = 1
        options.fusedActivationFunction = fused
        weights = flatbuffer.add_tensor((1, 1, 1, len(scale)), scale)
        bias = flatbuffer.add_tensor(scale.shape, np.array(offset))
        output = flatbuffer.add_tensor(flatbuffer.graph.tensors[tensor].shape)
        return flatbuffer.operator("DEPTHWISE_CONV_2D", options, (tensor, weights, bias), output)
