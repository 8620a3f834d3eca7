"""Runs an ONNX file with onnxruntime, on the processor or on CUDA."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import onnxruntime
from numpy.typing import NDArray

from edge_sign.errors import EdgeSignError
from edge_sign.runtimes import Names
from edge_sign.runtimes.gpu import Passes
from edge_sign.stderr import silenced

BATCH_AXIS = "batch"
_AVX2, _VNNI = 11, (23, 28)  # OpenCV's numbers for these instruction sets
_CUDA = "CUDAExecutionProvider"


class OnnxCpu:
    def __init__(self, path: Path, threads: int = 1, inputs: Names = (), outputs: Names = ()) -> None:
        onnxruntime.disable_telemetry_events()  # on Windows, whatever the environment says
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle between frames
        with silenced():
            self._session = session = self._open(path.read_bytes(), options)
        self._inputs = inputs or [each.name for each in session.get_inputs()]
        self._outputs = list(outputs) or [each.name for each in session.get_outputs()]

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        feed = {name: array[None] for name, array in zip(self._inputs, arrays, strict=True)}
        return [output[0] for output in self._session.run(self._outputs, feed)]

    def _open(self, model: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
        options.add_free_dimension_override_by_name(BATCH_AXIS, 1)
        if cv2.checkHardwareSupport(_AVX2) and not any(map(cv2.checkHardwareSupport, _VNNI)):
            options.add_session_config_entry("session.x64quantprecision", "1")  # slower, or int8 saturates
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


class OnnxCuda(OnnxCpu):
    device = "cuda"

    def passes(self, batch: Sequence[NDArray[Any]]) -> Passes:
        session, feed = self._session, dict(zip(self._inputs, batch, strict=True))
        binding = session.io_binding()
        for name, array in feed.items():
            binding.bind_ortvalue_input(name, onnxruntime.OrtValue.ortvalue_from_numpy(array, self.device))
        for name in self._outputs:
            binding.bind_output(name, self.device)

        def resident() -> None:
            session.run_with_iobinding(binding)
            binding.synchronize_outputs()

        return Passes(lambda: session.run(self._outputs, feed), resident)

    def _open(self, model: bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
        if _CUDA in onnxruntime.get_available_providers():
            onnxruntime.preload_dlls()
            providers = [(_CUDA, {"use_tf32": "0"})]  # float32 means float32
            session = onnxruntime.InferenceSession(model, options, providers, enable_fallback=False)
            if _CUDA in session.get_providers():  # else it has fallen back to the processor
                return session
        raise EdgeSignError(
            "onnxruntime cannot use CUDA here. Check nvidia-smi, and that onnxruntime-gpu is "
            "installed without onnxruntime, or choose another --runtime."
        )
