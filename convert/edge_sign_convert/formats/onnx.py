"""ONNX, translated from TFLite by tf2onnx and quantized by onnxruntime."""

import math
import shutil
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper
from onnxruntime import quantization
from onnxruntime.transformers.float16 import convert_float_to_float16
from onnxruntime.transformers.onnx_model import OnnxModel

from edge_sign.arrays import Floats
from edge_sign.runtimes.onnx import BATCH_AXIS
from edge_sign_convert.crops import Crops
from edge_sign_convert.formats import CALIBRATION_CROPS, within
from edge_sign_convert.ranges import FLOORS, Range, fitted_ranges

MADE_FROM = "tflite"
OPSET = 17
_WEIGHTED = ("Conv", "Gemm", "MatMul")


def write_float32(source: Path, path: Path) -> None:
    if source.suffix == ".onnx":
        shutil.copyfile(source, path)
        return
    import tf2onnx  # it loads TensorFlow, which a model that came as ONNX does not need

    model, _ = tf2onnx.convert.from_tflite(str(source), opset=OPSET)
    onnx.save(tidied(model), path)


def tidied(model: onnx.ModelProto) -> onnx.ModelProto:
    """With short names, and open to any batch size, as a GPU wants. Raises if an operator is not ONNX's."""
    graph = model.graph
    names = {each.name: each.name for each in (*graph.input, *graph.output)} | {"": ""}
    for tensor in graph.initializer:  # the quantizer names a copy by appending a digit, hence the dot
        tensor.name = names.setdefault(tensor.name, f"w{len(names)}.")
    constants = {tensor.name: tensor for tensor in graph.initializer}
    for number, node in enumerate(graph.node):
        node.name, node.doc_string = f"n{number}", ""
        for ends in (node.input, node.output):
            ends[:] = [names.setdefault(name, f"t{len(names)}") for name in ends]
        if node.op_type == "Reshape" and node.input[1] in constants:
            shape = numpy_helper.to_array(constants[node.input[1]]).copy()
            if shape[0] == 1 and -1 not in shape:
                shape[0] = -1
                constants[node.input[1]].CopyFrom(numpy_helper.from_array(shape, node.input[1]))
    for end in (*graph.input, *graph.output):
        end.type.tensor_type.shape.dim[0].dim_param = BATCH_AXIS
    del graph.value_info[:]
    graph.name, graph.doc_string = "edge-sign", ""  # the converter notes its source's path here
    onnx.checker.check_model(model)
    return model


def write_float16(float32: Path, path: Path) -> None:
    model = OnnxModel(convert_float_to_float16(onnx.load(float32), keep_io_types=True))
    model.topological_sort()  # the casts are appended at the end, which TensorRT refuses
    onnx.save(model.model, path)


class FeedReader(quantization.CalibrationDataReader):
    def __init__(self, feeds: list[dict[str, Any]]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> dict[str, Any] | None:
        return next(self._feeds, None)


class OnnxQuantizer:
    def __init__(self, float32: Path, crops: Crops) -> None:
        self._path, self._feeds = float32, crops.feeds(CALIBRATION_CROPS)
        graph = onnx.load(float32).graph
        self._nodes, sizes = graph.node, {each.name: math.prod(each.dims) for each in graph.initializer}
        self.layers = [sizes.get(node.input[1], 0) for node in graph.node if node.op_type in _WEIGHTED]

    def write(self, path: Path, floats: Collection[int] = ()) -> bool:
        overrides = {
            name: [{"rmin": np.float32(low), "rmax": np.float32(high)}]
            for name, (low, high) in self._ranges.items()
        }
        quantization.quantize_static(
            self._path,
            path,
            FeedReader(self._feeds[:1]),  # with every range given, one crop will do
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_exclude=within(floats, ((node.name, node.op_type in _WEIGHTED) for node in self._nodes)),
            extra_options={"TensorQuantOverrides": overrides},
        )
        model = onnx.load(path)
        del model.graph.value_info[:]
        onnx.save(model, path)
        stored = {tensor.name for tensor in model.graph.initializer}
        return any(node.op_type in _WEIGHTED and node.input[1] in stored for node in model.graph.node)

    @cached_property
    def _ranges(self) -> dict[str, Range]:
        readers: dict[str, list[str]] = {}
        for node in self._nodes:
            for name in node.input:
                readers.setdefault(name, []).append(node.op_type)
        floors = {
            ("HardSwish",): FLOORS["hard_silu"],
            ("HardSigmoid", "Mul"): FLOORS["hard_silu"],
            ("Sigmoid", "Mul"): FLOORS["silu"],
        }
        found = {name: floors[tuple(kinds)] for name, kinds in readers.items() if tuple(kinds) in floors}
        ranges = fitted_ranges(self._runs(), found)
        # A ReLU is folded into the range of the tensor before it, which must then be its own.
        folded = (
            node for node in self._nodes if node.op_type in ("Relu", "Clip") and node.output[0] in ranges
        )
        return ranges | {
            node.input[0]: ranges[node.output[0]] for node in folded if len(readers[node.input[0]]) == 1
        }

    def _runs(self) -> Iterator[dict[str, Floats]]:
        model = onnx.load(self._path)
        names = [name for node in self._nodes for name in node.output if name]
        del model.graph.output[:]
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        for feed in self._feeds:
            tensors = (*feed.items(), *zip(names, session.run(names, feed), strict=True))
            yield {name: tensor for name, tensor in tensors if tensor.dtype == np.float32 and tensor.size}


quantizer = OnnxQuantizer
