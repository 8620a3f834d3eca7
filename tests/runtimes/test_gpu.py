"""The GPU paths with no GPU: CUDA's binding on the processor, and TensorRT against a fake."""

import ctypes
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import onnxruntime
import pytest

from edge_sign import EdgeSignError, Recognizer
from edge_sign.bench import gpu
from edge_sign.runner import Runner
from edge_sign.runtimes import RUNTIMES
from edge_sign.runtimes.onnx import OnnxCuda

TYPES = {"tensor(uint8)": np.uint8, "tensor(float)": np.float32}


class Engine:
    """As TensorRT 10's engine and execution context, with onnxruntime doing the work."""

    def __init__(self, plan):
        self.session = onnxruntime.InferenceSession(plan)
        self.inputs = [each.name for each in self.session.get_inputs()]
        self.tensors = {each.name: each for each in (*self.session.get_inputs(), *self.session.get_outputs())}
        self.num_io_tensors, self.batch, self.addresses = len(self.tensors), -1, {}
        self.get_tensor_name = list(self.tensors).__getitem__
        self.get_tensor_mode = lambda name: "in" if name in self.inputs else "out"
        self.get_tensor_dtype = lambda name: TYPES[self.tensors[name].type]
        self.get_tensor_shape = lambda name: (self.batch, *self.tensors[name].shape[1:])
        self.create_execution_context = lambda: self
        self.set_input_shape = lambda _, shape: setattr(self, "batch", shape[0])
        self.set_tensor_address = self.addresses.__setitem__

    def execute_async_v3(self, _stream):
        def view(name):
            kind = np.ctypeslib.as_ctypes_type(self.get_tensor_dtype(name))
            return np.ctypeslib.as_array(
                ctypes.cast(self.addresses[name], ctypes.POINTER(kind)), self.get_tensor_shape(name)
            )

        names = [name for name in self.tensors if name not in self.inputs]
        for name, output in zip(
            names, self.session.run(names, {each: view(each) for each in self.inputs}), strict=True
        ):
            view(name)[:] = output
        return True


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """Installs the fakes, and lists the engines that are built."""
    built, memory, things = [], [], SimpleNamespace

    def parser(network, _):
        def parse(model):
            inputs = onnxruntime.InferenceSession(model).get_inputs()
            network.model, network.num_inputs, network.get_input = model, len(inputs), inputs.__getitem__
            return True

        return things(parse=parse)

    def allocate(size):
        memory.append(ctypes.create_string_buffer(size))
        return 0, ctypes.addressof(memory[-1])

    def copy(destination, source, size, kind, _stream=None):
        device = source if kind == "to host" else destination
        assert device in map(ctypes.addressof, memory)
        ctypes.memmove(destination, source, size)
        return (0,)

    builder = things(
        create_network=lambda _: things(),
        create_optimization_profile=lambda: things(set_shape=lambda name, least, best, most: None),
        create_builder_config=lambda: things(add_optimization_profile=id, clear_flag=id),
        build_serialized_network=lambda network, _: built.append(1) or network.model,
    )
    tensorrt = things(
        __version__="10.3.0",
        Logger=type("Logger", (str,), {"ERROR": 1}),
        Runtime=lambda _: things(deserialize_cuda_engine=Engine),
        Builder=lambda _: builder,
        OnnxParser=parser,
        ICudaEngine=Engine,
        TensorIOMode=things(INPUT="in"),
        NetworkDefinitionCreationFlag=things(STRONGLY_TYPED=1),
        BuilderFlag=things(TF32=6),
        nptype=lambda kind: kind,
    )
    cuda = things(
        cudaError_t=things(cudaSuccess=0),
        cudaMemcpyKind=things(cudaMemcpyHostToDevice="to device", cudaMemcpyDeviceToHost="to host"),
        cudaGetDeviceProperties=lambda _: (0, things(major=8, minor=7)),
        cudaStreamCreate=lambda: (0, 1),
        cudaStreamSynchronize=lambda _: (0,),
        cudaStreamDestroy=id,
        cudaMalloc=allocate,
        cudaFree=id,
        cudaMemcpy=copy,
        cudaMemcpyAsync=copy,
    )
    for name, module in {
        "tensorrt": tensorrt,
        "cuda": things(),
        "cuda.bindings": things(runtime=cuda),
    }.items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setitem(RUNTIMES, "tensorrt", replace(RUNTIMES["tensorrt"], distributions=("numpy",)))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    yield built
    sys.modules.pop("edge_sign.runtimes.tensorrt", None)


def test_tensorrt_runs_float16_and_builds_each_engine_once(builds, converted, drawn):
    for _ in range(2):
        recognizer = Recognizer(converted.folder, runtime="tensorrt", explain=True)
        assert (str(recognizer.runner), recognizer.read(drawn("V")).label) == ("tensorrt float16", "V")
    assert len(builds) == 3  # the network, its confirmer and the palm detector
    assert Recognizer(converted.folder).runner.runtime.name != "tensorrt"


@pytest.mark.parametrize("runtime", ["cuda", "tensorrt"])
def test_the_baseline_times_both_ways_at_batch_1_and_beyond(builds, converted, monkeypatch, runtime):
    monkeypatch.setattr(OnnxCuda, "device", "cpu")
    monkeypatch.setattr(
        OnnxCuda, "_open", lambda _, model, options: onnxruntime.InferenceSession(model, options)
    )
    monkeypatch.setattr(gpu, "_BATCHES", (1, 4))
    monkeypatch.setattr(gpu, "laps", lambda call, *_, **__: [call(), 0.002][1:])
    first, best = gpu.time_batches(Runner(converted, converted.manifest.exports[3], RUNTIMES[runtime]))
    assert (first["batch"], best["batch"]) == (1, 4)
    assert best["resident"] == best["with_transfer"] == {"ms": 2, "pictures_per_second": 2000}


@pytest.mark.skipif(RUNTIMES["cuda"].version(), reason="onnxruntime-gpu is installed")
def test_cuda_never_falls_back_to_the_processor(converted):
    with pytest.raises(EdgeSignError, match="cannot use CUDA"):
        Recognizer(Runner(converted, converted.manifest.exports[3], RUNTIMES["cuda"]))
