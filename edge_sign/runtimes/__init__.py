"""The runtimes that can run a bundle's files, behind one interface. None is imported until it is used."""

from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

from edge_sign.errors import EdgeSignError
from edge_sign.runtimes import telemetry

if TYPE_CHECKING:
    from numpy.typing import NDArray

SUFFIXES = {"tflite": ".tflite", "onnx": ".onnx", "openvino": ".xml"}
"""The formats."""
PRECISIONS = ("float32", "float16", "int8")

Names = tuple[str, ...]


class Model(Protocol):
    """A file as a function of one example: arrays in, arrays out, with no batch axis."""

    def __call__(self, *arrays: "NDArray[Any]") -> "list[NDArray[Any]]": ...


@dataclass(frozen=True)
class Runtime:
    name: str
    format: str
    loader: str
    distributions: Names
    """Any one of these provides it."""
    remedy: str
    precisions: Names = PRECISIONS
    gpu: bool = False
    automatic: bool = True
    """Whether it starts quickly enough to be tried when no runtime is asked for."""

    def version(self) -> str | None:
        """None if it is not installed."""
        found = (each for name in self.distributions for each in metadata.distributions(name=name))
        return next((each.version for each in found), None)

    def missing(self) -> EdgeSignError:
        return EdgeSignError(f"The {self.name} runtime is not installed. {self.remedy}")

    def load(self, path: Path, threads: int = 1, inputs: Names = (), outputs: Names = ()) -> Model:
        """`inputs` and `outputs` give the arrays' order by name. Without them it is the file's own."""
        telemetry.switch_off()
        try:
            return resolve_name(f"{__name__}.{self.loader}")(path, threads, inputs, outputs)
        except ImportError:
            raise self.missing() from None


_TABLE = (
    Runtime("litert", "tflite", "litert:LiteRt", ("ai-edge-litert",), "Reinstall edge-sign."),
    Runtime(
        "onnx",
        "onnx",
        "onnx:OnnxCpu",
        ("onnxruntime", "onnxruntime-gpu"),
        "Add the onnx extra: pip install '.[onnx]'.",
    ),
    Runtime(
        "openvino",
        "openvino",
        "openvino:OpenVino",
        ("openvino",),
        "Add the openvino extra: pip install '.[openvino]'.",
    ),
    # The int8 files are made for processors: on a GPU their layers would fall back, or be refused.
    Runtime(
        "cuda",
        "onnx",
        "onnx:OnnxCuda",
        ("onnxruntime-gpu",),
        "Uninstall onnxruntime, and add the cuda extra: pip install '.[cuda]'.",
        PRECISIONS[:2],
        gpu=True,
    ),
    Runtime(
        "tensorrt",
        "onnx",
        "tensorrt:TensorRt",
        ("tensorrt", "tensorrt-cu12", "tensorrt-cu13"),
        "Add the tensorrt extra: pip install '.[tensorrt]'.",
        PRECISIONS[:2],
        gpu=True,
        automatic=False,
    ),
)
RUNTIMES = {runtime.name: runtime for runtime in _TABLE}


def own_runtime(format: str) -> Runtime:
    """The runtime in which a format's files are scored."""
    return next(runtime for runtime in _TABLE if runtime.format == format)
