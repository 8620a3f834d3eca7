"""Makes a float TFLite file of an int8 one, since tf2onnx cannot translate that. The weights stay rounded."""

from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema

from edge_sign_convert.flatbuffer import Flatbuffer

_STORED = {schema.TensorType.INT8: np.int8, schema.TensorType.INT32: np.int32}


def dequantise(source: Path, path: Path) -> None:
    flatbuffer = Flatbuffer(source)
    graph, same, kept = flatbuffer.graph, dict[int, int](), []
    for tensor in graph.tensors:
        if tensor.quantization and tensor.quantization.scale is not None:
            _to_float(tensor, flatbuffer.model.buffers[tensor.buffer])
    for operator in graph.operators:
        operator.inputs = [same.get(each, each) for each in operator.inputs]
        if flatbuffer.kind(operator) in ("QUANTIZE", "DEQUANTIZE"):
            same[operator.outputs[0]] = operator.inputs[0]
        else:
            kept.append(operator)
    graph.operators, graph.outputs = kept, [same.get(each, each) for each in graph.outputs]
    for end in flatbuffer.model.signatureDefs[0].outputs:
        end.tensorIndex = same.get(end.tensorIndex, end.tensorIndex)
    flatbuffer.shorten_names()
    flatbuffer.write(path)


def _to_float(tensor: schema.TensorT, buffer: schema.BufferT) -> None:
    if buffer.data is not None:
        rounding, stored = tensor.quantization, np.frombuffer(buffer.data, _STORED[tensor.type])
        shape = [-1 if axis == rounding.quantizedDimension else 1 for axis in range(len(tensor.shape))]
        steps = stored.reshape(tensor.shape) - np.reshape(rounding.zeroPoint, shape)
        buffer.data = (steps * np.reshape(rounding.scale, shape)).astype(np.float32).ravel().view(np.uint8)
    tensor.type, tensor.quantization = schema.TensorType.FLOAT32, None
