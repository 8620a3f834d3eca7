"""Says what to install, before a command needs it."""

from importlib.util import find_spec

from edge_sign.errors import EdgeSignError

_TRAIN = (
    "ai_edge_quantizer",
    "huggingface_hub",
    "keras",
    "nncf",
    "onnxruntime",
    "sklearn",
    "tensorflow",
    "tf2onnx",
)


def require_train_extra(job: str) -> None:
    if not all(map(find_spec, _TRAIN)):
        raise EdgeSignError(f"{job} needs the train extra, on Python 3.11 or later: pip install '.[train]'.")
