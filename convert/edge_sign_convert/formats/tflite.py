"""TFLite, quantized by LiteRT's own quantizer."""

import shutil
import threading
from collections.abc import Collection
from copy import deepcopy
from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_quantizer import qtyping
from ai_edge_quantizer.quantizer import AlgorithmName, Quantizer
from tqdm import tqdm

from edge_sign_convert.crops import Crops
from edge_sign_convert.flatbuffer import WEIGHTED, Flatbuffer
from edge_sign_convert.formats import CALIBRATION_CROPS, within
from edge_sign_convert.ranges import FLOORS, Range, fitted_ranges

tqdm.set_lock(threading.RLock())  # its default, a semaphore, is reported as leaked when a worker is killed

MADE_FROM = None
_OPERATORS = qtyping.TFLOperationName


def write_float32(source: Path, path: Path) -> None:
    shutil.copyfile(source, path)


def write_float16(float32: Path, path: Path) -> None:
    tool = Quantizer(bytearray(float32.read_bytes()))
    halved = qtyping.OpQuantizationConfig(
        weight_tensor_config=qtyping.TensorQuantizationConfig(16, dtype=qtyping.TensorDataType.FLOAT),
        compute_precision=qtyping.ComputePrecision.FLOAT,
        explicit_dequantize=True,
    )
    tool.update_quantization_recipe(".*", _OPERATORS.ALL_SUPPORTED, halved, AlgorithmName.FLOAT_CASTING)
    path.write_bytes(tool.quantize(enable_progress_report=False).quantized_model)


class TfliteQuantizer:
    def __init__(self, float32: Path, crops: Crops) -> None:
        self._path, flatbuffer = float32, Flatbuffer(float32)
        self._operators = [
            (flatbuffer.name(each.outputs[0]), flatbuffer.kind(each) in WEIGHTED)
            for each in flatbuffer.graph.operators
        ]
        self.layers = [int(np.prod(kernel.shape)) for kernel in flatbuffer.kernels()]
        self._ranges = {
            flatbuffer.name(tensor): {"min": np.array([low], np.float32), "max": np.array([high], np.float32)}
            for tensor, (low, high) in ranges_of(flatbuffer, crops).items()
        }

    def write(self, path: Path, floats: Collection[int] = ()) -> bool:
        tool = Quantizer(bytearray(self._path.read_bytes()))
        tool.add_static_config(".*", _OPERATORS.ALL_SUPPORTED, 8, 8)
        for end in (_OPERATORS.INPUT, _OPERATORS.OUTPUT):  # every file takes and gives the same types
            tool.update_quantization_recipe(".*", end, algorithm_key=AlgorithmName.NO_QUANTIZE)
        if kept := within(floats, self._operators):
            scope = f"^({'|'.join(kept)});"
            tool.update_quantization_recipe(scope, _OPERATORS.ALL_SUPPORTED, None, AlgorithmName.NO_QUANTIZE)
        path.write_bytes(tool.quantize(deepcopy(self._ranges), enable_progress_report=False).quantized_model)
        written = Flatbuffer(path)
        _mend_outputs(written)
        written.write(path)
        return any(kernel.type != schema.TensorType.INT8 for kernel in written.kernels())


def ranges_of(flatbuffer: Flatbuffer, crops: Crops) -> dict[int, Range]:
    """The range that calibration gives each tensor."""
    floors = {("HARD_SWISH",): FLOORS["hard_silu"], ("LOGISTIC", "MUL"): FLOORS["silu"]}
    kinds = {tensor: tuple(map(flatbuffer.kind, readers)) for tensor, readers in flatbuffer.readers().items()}
    found = {tensor: floors[each] for tensor, each in kinds.items() if each in floors}
    return fitted_ranges(flatbuffer.activations(crops.feeds(CALIBRATION_CROPS)), found)


def _mend_outputs(flatbuffer: Flatbuffer) -> None:
    """Where an output also feeds a concatenation, the quantizer leaves it pointing at an int8 tensor."""
    tensors = {flatbuffer.name(index): index for index in range(len(flatbuffer.graph.tensors))}
    ends = flatbuffer.model.signatureDefs[0].outputs
    for end in ends:
        name = end.name.decode()
        end.tensorIndex = tensors.get(f"{name}_dequant", tensors[name])
    flatbuffer.graph.outputs = [end.tensorIndex for end in ends]


quantizer = TfliteQuantizer
