"""Finds palms in a frame with MediaPipe's lite palm detector."""

import math
import struct
from collections.abc import Iterator
from functools import cache, cached_property

import cv2
import numpy as np

from edge_sign.arrays import Floats, Rgb
from edge_sign.bundle import PALMS
from edge_sign.errors import EdgeSignError
from edge_sign.hand.crop import Crop
from edge_sign.hand.pretrained import PALM_DETECTOR
from edge_sign.runner import Runner
from edge_sign.runtimes import RUNTIMES, Model

_SIZE, _COARSE_SIZE = 192, 128
_LEAST_LOGIT = -0.85  # a score of 0.3: generous, since the sign network has the last word on presence
_MOST_PALMS = 3


class PalmDetector:
    """Proposes crops that may hold a hand."""

    def __init__(self, runner: Runner | None = None) -> None:
        """It runs where `runner` does, or on LiteRT. A bundle holds it in each of its other formats."""
        self._threads = runner.threads if runner else 1
        self.has_coarse = not runner or runner.export.format == "tflite"
        """Whether it can also search with under half the work, which finds only a near hand."""
        if runner and not self.has_coarse:
            self._model = runner.load(stem=PALMS)
        elif PALM_DETECTOR.is_file():
            self._model = RUNTIMES["litert"].load(PALM_DETECTOR, self._threads)
        else:
            raise EdgeSignError(f"The palm detector {PALM_DETECTOR} is missing. Reinstall edge-sign.")

    def find(self, frame: Rgb, view: Crop, coarse: bool = False) -> Iterator[Crop]:
        """Yield a crop for each palm inside `view`, surest first, wide enough for spread fingers."""
        model, size = (self._coarse, _COARSE_SIZE) if coarse else (self._model, _SIZE)
        boxes, logits = model(view.cut(frame, size, cv2.BORDER_CONSTANT) * np.float32(1 / 255))
        found = np.flatnonzero(logits[:, 0] > _LEAST_LOGIT)
        scores = 1 / (1 + np.exp(-logits[found, 0]))
        # Each row holds pairs: centre, size, then seven points, of which the wrist is first.
        palms = boxes[found].reshape(-1, 9, 2) / size
        sides = palms[:, 1].max(axis=1)
        palms += _anchors(size)[found, None]
        to_frame = view.to_frame()
        for _ in range(_MOST_PALMS):
            if not scores.any():
                return
            best = scores.argmax()
            same = np.linalg.norm(palms[:, 0] - palms[best, 0], axis=1) <= abs(sides[best]) / 2
            weights = scores * same / scores[same].sum()
            points = np.tensordot(weights, palms, 1) @ to_frame[:, :2].T + to_frame[:, 2]
            centre, wrist, middle_knuckle = points[[0, 2, 4]].tolist()
            angle = math.atan2(middle_knuckle[0] - wrist[0], wrist[1] - middle_knuckle[1])
            palm = Crop(centre[0], centre[1], float(weights @ sides) * view.side, angle)
            yield palm.moved(down=-0.5, zoom=2.6)  # MediaPipe's own figures
            scores[same] = 0

    @cached_property
    def _coarse(self) -> Model:
        from edge_sign.runtimes.litert import LiteRt

        content = PALM_DETECTOR.read_bytes()
        for own, wanted in zip(_sizes(_SIZE), _sizes(_COARSE_SIZE), strict=True):
            content = content.replace(own, wanted)
        return LiteRt(content, self._threads)


def _sizes(size: int) -> list[bytes]:
    """The bytes that tie the detector's file to one size: its input's shape, and two upsamplings'."""
    upsampled = (struct.pack("<4i", 4, 8, size // stride, size // stride) for stride in (16, 8))
    return [struct.pack("<5i", 4, 1, size, size, 3), *upsampled]


@cache
def _anchors(size: int) -> Floats:
    """(n, 2): two in each cell of 8 pixels, then six in each of 16."""
    centres = [
        ((column + 0.5) / cells, (row + 0.5) / cells)
        for cells, repeats in ((size // 8, 2), (size // 16, 6))
        for row in range(cells)
        for column in range(cells)
        for _ in range(repeats)
    ]
    return np.array(centres, np.float32)
