"""Runs a float TFLite graph in TensorFlow, rounded as int8 will round it, so that it has gradients."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import tensorflow as tf
from ai_edge_litert import schema_py_generated as schema

from edge_sign_convert.flatbuffer import WEIGHTED, Flatbuffer
from edge_sign_convert.ranges import Range


def _window(options: Any) -> tuple[list[int], str]:
    return [
        1,
        options.strideH,
        options.strideW,
        1,
    ], "SAME" if options.padding == schema.Padding.SAME else "VALID"


def _depthwise(options: Any, x: tf.Tensor, kernel: tf.Tensor, bias: Any = 0) -> tf.Tensor:
    if kernel.shape[1:3] == (1, 1) and options.strideH == options.strideW == 1:  # the same, far faster
        return x * kernel + bias
    return tf.nn.depthwise_conv2d(x, tf.transpose(kernel, (1, 2, 3, 0)), *_window(options)) + bias


def _convolve(options: Any, x: tf.Tensor, kernel: tf.Tensor, bias: Any = 0) -> tf.Tensor:
    return tf.nn.conv2d(x, tf.transpose(kernel, (1, 2, 3, 0)), *_window(options)) + bias


def _dense(_: Any, x: tf.Tensor, kernel: tf.Tensor, bias: Any = 0) -> tf.Tensor:
    return tf.matmul(tf.reshape(x, (-1, kernel.shape[1])), kernel, transpose_b=True) + bias


def _pool(pool: Callable[..., tf.Tensor], options: Any, x: tf.Tensor) -> tf.Tensor:
    return pool(x, (options.filterHeight, options.filterWidth), *_window(options))


_OPERATORS: dict[str, Callable[..., tf.Tensor]] = {
    "ADD": lambda _, x, y: x + y,
    "AVERAGE_POOL_2D": partial(_pool, tf.nn.avg_pool2d),
    "CAST": lambda _, x: tf.cast(x, tf.float32),
    "CONCATENATION": lambda options, *parts: tf.concat(parts, options.axis),
    "CONV_2D": _convolve,
    "DEPTHWISE_CONV_2D": _depthwise,
    "FULLY_CONNECTED": _dense,
    "HARD_SWISH": lambda _, x: x * tf.nn.relu6(x + 3) / 6,
    "LOGISTIC": lambda _, x: tf.sigmoid(x),
    "MAX_POOL_2D": partial(_pool, tf.nn.max_pool2d),
    "MEAN": lambda options, x, axes: tf.reduce_mean(x, axes, options.keepDims),
    "MUL": lambda _, x, y: x * y,
    "PAD": lambda _, x, widths: tf.pad(x, widths),
    "RELU": lambda _, x: tf.nn.relu(x),
    "RESHAPE": lambda _, x, shape: tf.reshape(x, (-1, *shape[1:])),
    "SUB": lambda _, x, y: x - y,
}
_FUSED = {schema.ActivationFunctionType.RELU: tf.nn.relu, schema.ActivationFunctionType.RELU6: tf.nn.relu6}


def unknown_operators(flatbuffer: Flatbuffer) -> list[str]:
    return sorted({flatbuffer.kind(operator) for operator in flatbuffer.graph.operators} - set(_OPERATORS))


def simulate(
    flatbuffer: Flatbuffer, given: Mapping[int, tf.Tensor], ranges: Mapping[int, Range]
) -> dict[int, tf.Tensor]:
    """Every tensor, by index. `given` holds the inputs, and any constants to replace.

    Tensors that have a range are rounded, and so are the kernels of the layers that make them.
    """
    values = dict(given)
    for operator in flatbuffer.graph.operators:
        kind, options, output = flatbuffer.kind(operator), operator.builtinOptions, operator.outputs[0]
        inputs = [values.get(each, flatbuffer.constant(each)) for each in operator.inputs if each >= 0]
        if kind in WEIGHTED and output in ranges:
            inputs[1] = rounded_kernel(inputs[1], kind)
        result = _OPERATORS[kind](options, *inputs)
        result = _FUSED.get(getattr(options, "fusedActivationFunction", None), tf.identity)(result)
        if output in ranges and ranges[output][0] < ranges[output][1]:
            result = tf.quantization.fake_quant_with_min_max_args(result, *ranges[output])
        values[output] = result
    return values


def kernel_step(kernel: tf.Tensor, kind: str) -> tf.Tensor:
    """The distance between a kernel's int8 levels, for each output channel."""
    others = range(3) if kind == "DEPTHWISE_CONV_2D" else range(1, len(kernel.shape))
    return tf.maximum(tf.reduce_max(abs(kernel), list(others), keepdims=True), 1e-12) / 127


def rounded_kernel(kernel: tf.Tensor, kind: str) -> tf.Tensor:
    step = kernel_step(kernel, kind)
    return kernel + tf.stop_gradient(tf.round(kernel / step) * step - kernel)
