"""Runs an OpenVINO IR file on the processor."""

from pathlib import Path
from typing import Any

import openvino
from numpy.typing import NDArray

from edge_sign.runtimes import Names


class OpenVino:
    def __init__(self, path: Path, threads: int = 1, inputs: Names = (), outputs: Names = ()) -> None:
        settings = {
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": "f32",  # or it picks bf16 or f16 where it can, which was never scored
            "PERFORMANCE_HINT": "LATENCY",
            "ENABLE_CPU_PINNING": False,
        }
        compiled = openvino.Core().compile_model(path, "CPU", settings)
        self._request = request = compiled.create_infer_request()
        self._inputs = [request.get_tensor(each).data for each in inputs or compiled.inputs]
        self._outputs = [request.get_tensor(each).data for each in outputs or compiled.outputs]

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        for tensor, array in zip(self._inputs, arrays, strict=True):
            tensor[0] = array
        self._request.infer(share_outputs=True)
        return [tensor[0].copy() for tensor in self._outputs]
