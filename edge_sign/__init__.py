"""Reads fingerspelling from a camera, offline, and shows why it read each sign."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_sign.camera.pictures import read_picture
    from edge_sign.camera.sources import open_source
    from edge_sign.errors import EdgeSignError
    from edge_sign.recognizer import Recognizer
    from edge_sign.sign.reading import Reading
    from edge_sign.stills import read_stills
    from edge_sign.text.speller import Speller
    from edge_sign.transcript import transcribe

__all__ = [
    "EdgeSignError",
    "Reading",
    "Recognizer",
    "Speller",
    "open_source",
    "read_picture",
    "read_stills",
    "transcribe",
]

# Imported on first use, so that `edge-sign --help` does not wait for NumPy and OpenCV.
_MODULES = {
    "EdgeSignError": "errors",
    "Reading": "sign.reading",
    "Recognizer": "recognizer",
    "Speller": "text.speller",
    "open_source": "camera.sources",
    "read_picture": "camera.pictures",
    "read_stills": "stills",
    "transcribe": "transcript",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'edge_sign' has no attribute {name!r}")
    return getattr(import_module(f"edge_sign.{_MODULES[name]}"), name)
