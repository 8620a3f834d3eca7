"""ONNX files, as PyTorch's two exporters write them."""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper, version_converter

from edge_sign.arrays import Floats
from edge_sign.sign.network import softmax
from edge_sign_convert.classifiers.description import Description
from edge_sign_convert.classifiers.heads import last_pool
from edge_sign_convert.classifiers.original import Original, not_a_classifier, unreadable
from edge_sign_convert.formats.onnx import tidied

_LEAST_OPSET = 13  # the first with a scale for each channel
_CPU = ["CPUExecutionProvider"]


def open_onnx(path: Path, description: Description) -> Original:
    try:
        model = onnx.load(path)
        session = onnxruntime.InferenceSession(model.SerializeToString(), providers=_CPU)
    except Exception as error:  # onnx, protobuf and onnxruntime share no other base
        raise unreadable(path, "ONNX", error) from None
    inputs, outputs = session.get_inputs(), session.get_outputs()
    if [(len(each.shape), each.type) for each in inputs] != [(4, "tensor(float)")] or len(outputs) != 1:
        raise not_a_classifier(path)
    sides = [side if isinstance(side, int) else None for side in inputs[0].shape]
    axes = (0, 3, 1, 2) if sides[1] in (1, 3) else (0, 1, 2, 3)  # from channels last to the model's order
    batch, height, width, channels = (sides[axes.index(axis)] for axis in range(4))
    if channels not in (1, 3) or len(outputs[0].shape) != 2:
        raise not_a_classifier(path)
    shape = description.shape(height, width)
    preprocessing = description.preprocessing(channels)
    last = next(node for node in model.graph.node if outputs[0].name in node.output)

    def probabilities(picture: Floats) -> Floats:
        scores = session.run(None, {inputs[0].name: picture.transpose(axes).repeat(batch or 1, 0)})[0][0]
        return scores if last.op_type == "Softmax" else softmax(scores)

    def export(out: Path) -> None:
        logits = last.input[0] if last.op_type in ("Softmax", "LogSoftmax") else outputs[0].name
        _wrap(model, inputs[0].name, logits, shape, axes, preprocessing)
        onnx.save(tidied(_simplified(model, out)), out)

    return Original("onnx", shape, channels, probabilities, export)


def _wrap(
    model: onnx.ModelProto,
    picture: str,
    logits: str,
    shape: tuple[int, int],
    axes: tuple[int, ...],
    preprocessing: tuple[Floats, Floats],
) -> None:
    """Give a model edge-sign's input and outputs. Its own names get a prefix, since it may use ours."""
    onnx.compose.add_prefix(model, "_", inplace=True)
    graph, (matrix, offset) = model.graph, preprocessing
    kernel = matrix.T[..., None, None]
    graph.initializer.extend(map(numpy_helper.from_array, (kernel, offset), ("kernel", "offset")))
    from_planes = np.take((0, 2, 3, 1), axes).tolist()
    nodes = [
        helper.make_node("Cast", ["crop"], ["cast"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["cast"], ["planes"], perm=(0, 3, 1, 2)),
        helper.make_node("Conv", ["planes", "kernel", "offset"], ["normalised"]),
        helper.make_node("Transpose", ["normalised"], [f"_{picture}"], perm=from_planes),
        *graph.node,
        helper.make_node("Identity", [f"_{logits}"], ["logits"]),
    ]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, None])]
    if pool := last_pool(model):
        nodes.append(helper.make_node("Transpose", [pool.input[0]], ["features"], perm=(0, 2, 3, 1)))
        outputs.append(helper.make_tensor_value_info("features", TensorProto.FLOAT, [1, None, None, None]))
    crop = helper.make_tensor_value_info("crop", TensorProto.UINT8, [1, *shape, 3])
    graph.CopyFrom(helper.make_graph(nodes, "classifier", [crop], outputs, graph.initializer))


def _simplified(model: onnx.ModelProto, path: Path) -> onnx.ModelProto:
    """With constants and batch normalisation folded, as the quantizers want."""
    if next(each.version for each in model.opset_import if not each.domain) < _LEAST_OPSET:
        model = version_converter.convert_version(model, _LEAST_OPSET)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(model.SerializeToString(), options, _CPU)
    model = onnx.load(path)
    standard = [each for each in model.opset_import if not each.domain]
    del model.opset_import[:]
    model.opset_import.extend(standard)
    return model
