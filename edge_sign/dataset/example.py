"""One labelled picture."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.camera.pictures import read_picture
from edge_sign.errors import EdgeSignError

_MOST_HASHED = 10**8  # bytes
_AROUND_BOX = 0.3  # of a box's size, on each side: a hand is found more surely with its wrist


class Box(NamedTuple):
    """In fractions of the picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(frozen=True, slots=True)
class Example:
    """`name` is its path inside the dataset, and tells it from every other example."""

    path: Path
    name: str
    label: str = ""
    signer: str | None = None
    part: str | None = None
    """`training`, `validation` or `test`, in a dataset that came split."""
    origin: str | None = None
    """The video or photograph that it shares with other examples, from which no split may part it."""
    box: Box | None = None
    """Where the sign is."""
    cut: bool = False
    """Whether the picture shows other signs too, so that only the box's surroundings are read."""

    def picture(self) -> Rgb:
        try:
            pixels = read_picture(self.path)
        except EdgeSignError as error:  # a zip's files lie in a folder that means nothing to the user
            raise EdgeSignError(str(error).replace(str(self.path), self.name)) from None
        if not (self.cut and self.box):
            return pixels
        height, width = pixels.shape[:2]
        rows = _span(self.box.top, self.box.bottom, height)
        return np.ascontiguousarray(pixels[rows, _span(self.box.left, self.box.right, width)])

    def digest(self) -> str:
        """The same for exact copies, under any name. It is empty for a file that cannot be opened."""
        try:
            with self.path.open("rb") as file:
                content = file.read(_MOST_HASHED) + repr(self.box if self.cut else "").encode()
        except OSError:
            return ""
        return hashlib.sha256(content).hexdigest()[:16]


class Fault(NamedTuple):
    """A file that gives no example. The message names it, and says why."""

    name: str
    message: str


def _span(start: float, end: float, size: int) -> slice:
    around = (end - start) * _AROUND_BOX
    first = min(max(int((start - around) * size), 0), size - 1)
    return slice(first, max(round((end + around) * size), first + 1))
