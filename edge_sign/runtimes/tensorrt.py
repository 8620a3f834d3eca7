"""Runs an ONNX file with TensorRT 10 or later. Its engine is built on first use, and kept in the cache."""

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorrt
from cuda.bindings import runtime as cuda
from numpy.typing import NDArray
from platformdirs import user_cache_path

from edge_sign.bundle import sha256
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.runtimes import Names
from edge_sign.runtimes.gpu import Passes
from edge_sign.staging import staged

_LOGGER = tensorrt.Logger(tensorrt.Logger.ERROR)


class TensorRt:
    """An engine is tuned for one batch size, and computes in its file's precision."""

    def __init__(
        self, path: Path, threads: int = 1, inputs: Names = (), outputs: Names = (), batch: int = 1
    ) -> None:
        self._path, self._runtime = path, tensorrt.Runtime(_LOGGER)
        self._engine = engine = self._cached_engine(batch)
        self._context = engine.create_execution_context()
        names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
        given = tuple(name for name in names if engine.get_tensor_mode(name) == tensorrt.TensorIOMode.INPUT)
        self._inputs = inputs or given
        self._outputs = outputs or tuple(name for name in names if name not in given)
        for name in given:
            self._context.set_input_shape(name, (batch, *tuple(engine.get_tensor_shape(name))[1:]))
        self._stream = _checked(cuda.cudaStreamCreate())
        weakref.finalize(self, cuda.cudaStreamDestroy, self._stream)
        self._buffers = {name: self._buffer(name) for name in names}

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        return [output[0].copy() for output in self._run(arrays)]

    def passes(self, batch: Sequence[NDArray[Any]]) -> Passes:
        model = TensorRt(self._path, 1, self._inputs, self._outputs, len(batch[0]))
        model._run(batch)
        return Passes(lambda: model._run(batch), model._execute)

    def _run(self, arrays: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        kinds = cuda.cudaMemcpyKind
        for name, array in zip(self._inputs, arrays, strict=True):
            host, device = self._buffers[name]
            host[:] = array
            copy = device, host.ctypes.data, host.nbytes, kinds.cudaMemcpyHostToDevice
            _checked(cuda.cudaMemcpyAsync(*copy, self._stream))
        self._execute()
        outputs = [self._buffers[name] for name in self._outputs]
        for host, device in outputs:
            _checked(cuda.cudaMemcpy(host.ctypes.data, device, host.nbytes, kinds.cudaMemcpyDeviceToHost))
        return [host for host, _ in outputs]

    def _execute(self) -> None:
        if not self._context.execute_async_v3(int(self._stream)):
            raise EdgeSignError(f"TensorRT could not run {self._path}. Choose another --runtime.")
        _checked(cuda.cudaStreamSynchronize(self._stream))

    def _buffer(self, name: str) -> tuple[NDArray[Any], int]:
        shape, kind = self._context.get_tensor_shape(name), self._engine.get_tensor_dtype(name)
        host = np.empty(tuple(shape), tensorrt.nptype(kind))
        device = _checked(cuda.cudaMalloc(host.nbytes))
        weakref.finalize(self, cuda.cudaFree, device)
        self._context.set_tensor_address(name, device)
        return host, device

    def _cached_engine(self, batch: int) -> tensorrt.ICudaEngine:
        gpu = _checked(cuda.cudaGetDeviceProperties(0))
        name = f"{sha256(self._path)}-{tensorrt.__version__}-sm{gpu.major}{gpu.minor}-{batch}.engine"
        plan = user_cache_path("edge-sign") / "engines" / name
        if plan.is_file() and (engine := self._runtime.deserialize_cuda_engine(plan.read_bytes())):
            return engine
        note(f"Building a TensorRT engine for {self._path.name}. It can take minutes, once.")
        with staged(plan) as draft:
            draft.write_bytes(_build(self._path, batch))
        return self._runtime.deserialize_cuda_engine(plan.read_bytes())


def _build(path: Path, batch: int) -> bytes:
    builder = tensorrt.Builder(_LOGGER)
    network = builder.create_network(1 << int(tensorrt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = tensorrt.OnnxParser(network, _LOGGER)
    if not parser.parse(path.read_bytes()):
        raise EdgeSignError(f"TensorRT cannot read {path} ({parser.get_error(0)}). Choose another --runtime.")
    profile, config = builder.create_optimization_profile(), builder.create_builder_config()
    for tensor in map(network.get_input, range(network.num_inputs)):
        shape = (batch, *tuple(tensor.shape)[1:])
        profile.set_shape(tensor.name, shape, shape, shape)
    config.add_optimization_profile(profile)
    config.clear_flag(tensorrt.BuilderFlag.TF32)  # float32 means float32
    plan = builder.build_serialized_network(network, config)
    if plan is None:
        raise EdgeSignError(f"TensorRT could not build an engine for {path}. Choose another --runtime.")
    return bytes(plan)


def _checked(result: tuple[Any, ...]) -> Any:
    """CUDA's bindings return the status, then the value if there is one."""
    if result[0] != cuda.cudaError_t.cudaSuccess:
        raise EdgeSignError(f"CUDA failed ({result[0].name}). Check nvidia-smi, or choose another --runtime.")
    return result[-1]
