"""A TFLite file's graph, as objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.tools import flatbuffer_utils

from edge_sign.arrays import Floats

WEIGHTED = ("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED")
_KINDS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_TYPES = {schema.TensorType.FLOAT32: np.float32, schema.TensorType.INT32: np.int32}


class Flatbuffer:
    def __init__(self, path: Path) -> None:
        self.model = flatbuffer_utils.read_model_from_bytearray(bytearray(path.read_bytes()))
        self.graph = self.model.subgraphs[0]

    def kind(self, operator: schema.OperatorT) -> str:
        entry = self.model.operatorCodes[operator.opcodeIndex]
        return _KINDS[max(entry.builtinCode, entry.deprecatedBuiltinCode)]

    def name(self, tensor: int) -> str:
        return self.graph.tensors[tensor].name.decode()

    def constant(self, tensor: int) -> Any:
        """The array of a float32 or int32 constant, and None for any other tensor."""
        entry = self.graph.tensors[tensor]
        data = self.model.buffers[entry.buffer].data
        if data is None or entry.type not in _TYPES:
            return None
        return np.frombuffer(data, _TYPES[entry.type]).reshape(entry.shape if entry.shape is not None else ())

    def kernels(self) -> list[schema.TensorT]:
        """Of the layers that have weights, in running order."""
        layers = (operator for operator in self.graph.operators if self.kind(operator) in WEIGHTED)
        return [self.graph.tensors[layer.inputs[1]] for layer in layers]

    def readers(self) -> dict[int, list[schema.OperatorT]]:
        """The operators that take each tensor."""
        readers = defaultdict(list)
        for operator in self.graph.operators:
            for tensor in operator.inputs:
                readers[tensor].append(operator)
        return readers

    def activations(self, feeds: Iterable[dict[str, np.ndarray]]) -> Iterator[dict[int, Floats]]:
        """For each set of inputs, every float tensor that the graph takes or computes."""
        content = bytes(flatbuffer_utils.convert_object_to_bytearray(self.model))
        interpreter = Interpreter(model_content=content, experimental_preserve_all_tensors=True)
        run, graph = interpreter.get_signature_runner(), self.graph
        made = [*graph.inputs, *(tensor for operator in graph.operators for tensor in operator.outputs)]
        floats = [int(each) for each in made if graph.tensors[each].type == schema.TensorType.FLOAT32]
        for feed in feeds:
            run(**feed)
            yield {tensor: interpreter.get_tensor(tensor) for tensor in floats}

    def add_tensor(self, shape: Sequence[int], values: np.ndarray | None = None) -> int:
        """A new float32 tensor, which is a constant if it has values."""
        tensor, buffer = schema.TensorT(), schema.BufferT()
        if values is not None:
            buffer.data = np.broadcast_to(values, shape).astype(np.float32).ravel().view(np.uint8)
        index = len(self.graph.tensors)
        tensor.name, tensor.shape, tensor.buffer = f"t{index}".encode(), list(shape), len(self.model.buffers)
        self.model.buffers.append(buffer)
        self.graph.tensors.append(tensor)
        return index

    def replace_constants(self, layer: schema.OperatorT, constants: Sequence[np.ndarray]) -> None:
        """Give a layer a kernel and a bias of its own: layers may share them, or have no bias."""
        layer.inputs = [layer.inputs[0], *(self.add_tensor(each.shape, each) for each in constants)]

    def operator(self, kind: str, options: object, inputs: Sequence[int], output: int) -> schema.OperatorT:
        """A new operator, for the caller to put in its place in the graph."""
        operator, entry = schema.OperatorT(), schema.OperatorCodeT()
        entry.builtinCode = entry.deprecatedBuiltinCode = getattr(schema.BuiltinOperator, kind)
        codes = self.model.operatorCodes
        if entry.builtinCode not in (each.builtinCode for each in codes):
            codes.append(entry)
        operator.opcodeIndex = [each.builtinCode for each in codes].index(entry.builtinCode)
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, type(options).__name__.removesuffix("T"))
        operator.builtinOptions, operator.inputs, operator.outputs = options, list(inputs), [output]
        return operator

    def io_names(self) -> dict[int, str]:
        """The signature's name for each input and output tensor."""
        ends = (end for each in self.model.signatureDefs or () for end in (*each.inputs, *each.outputs))
        return {end.tensorIndex: end.name.decode() for end in ends}

    def shorten_names(self) -> None:
        """TensorFlow's names for fused tensors take a tenth of an int8 file, and are not unique."""
        names = self.io_names()
        for index, tensor in enumerate(self.graph.tensors):
            tensor.name = names.get(index, f"t{index}").encode()

    def write(self, path: Path) -> None:
        """Constants that no operator reads are left out."""
        graphs = self.model.subgraphs
        read = {
            graph.tensors[each].buffer for graph in graphs for op in graph.operators for each in op.inputs
        }
        for tensor in self.graph.tensors:
            if tensor.buffer not in read and self.model.buffers[tensor.buffer].data is not None:
                self.model.buffers[tensor.buffer].data, tensor.shape = None, [0]
        path.write_bytes(flatbuffer_utils.convert_object_to_bytearray(self.model))
