"""Reads a pooled head's layers out of an ONNX graph, so that Grad-CAM needs no gradients."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from edge_sign.sign.gradcam import Dense, GradCam

_POOLS = ("GlobalAveragePool", "ReduceMean", "AveragePool")
_ACTIVATIONS = {
    "Relu": "relu",
    "Clip": "relu6",
    "Tanh": "tanh",
    "Sigmoid": "silu",  # these two are gates, which a product with their input follows
    "HardSigmoid": "hard_silu",
    "HardSwish": "hard_silu",
}


def last_pool(model: onnx.ModelProto) -> onnx.NodeProto | None:
    return next((node for node in reversed(model.graph.node) if node.op_type in _POOLS), None)


def read_head(model: onnx.ModelProto, channels: int) -> GradCam | None:
    """A guess, which passes over operators that it does not know: hold its logits to the model's."""
    pool = last_pool(model)
    if pool is None:
        return None
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    reached, layers = set(pool.output), []
    weights, bias = np.eye(channels), np.zeros(channels)
    for node in model.graph.node:
        if not reached & set(node.input):
            continue
        reached |= set(node.output)
        if node.op_type in _ACTIVATIONS:
            layers.append(
                Dense(weights.astype(np.float32), bias.astype(np.float32), _ACTIVATIONS[node.op_type])
            )
            weights, bias = np.eye(len(bias)), np.zeros(len(bias))
        elif given := [constants[name] for name in node.input if name in constants]:
            try:
                matrix, offset = _affine(node, given, len(bias))
                weights, bias = matrix @ weights, matrix @ bias + offset
            except ValueError:  # its shapes are not a dense layer's
                return None
    return GradCam((*layers, Dense(weights.astype(np.float32), bias.astype(np.float32))))


def _affine(
    node: onnx.NodeProto, constants: list[np.ndarray], width: int
) -> tuple[np.ndarray, np.ndarray | float]:
    first, *rest = constants
    options = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    if node.op_type in ("Gemm", "MatMul", "Conv"):
        by_output = node.op_type == "Conv" or options.get("transB")
        return first.reshape(len(first), -1) if by_output else first.T, rest[0].ravel() if rest else 0
    if node.op_type == "BatchNormalization":
        shift, mean, variance = rest
        scale = first / np.sqrt(variance + options.get("epsilon", 1e-5))
        return np.diag(scale), shift - mean * scale
    return np.eye(width) * (
        first.ravel() if node.op_type == "Mul" else 1
    ), first.ravel() if node.op_type == "Add" else 0
