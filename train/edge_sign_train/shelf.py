"""Keeps training's crops in one file, so that memory does not grow with them and workers share them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Shelved:
    path: Path
    start: int
    length: int

    def decoded(self, mode: int = cv2.IMREAD_COLOR_RGB) -> NDArray[np.uint8]:
        return np.asarray(
            cv2.imdecode(np.fromfile(self.path, np.uint8, self.length, offset=self.start), mode)
        )


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        path.write_bytes(b"")

    def put(self, encoded: bytes) -> Shelved:
        with self._path.open("ab") as file:
            start = file.tell()
            file.write(encoded)
        return Shelved(self._path, start, len(encoded))
