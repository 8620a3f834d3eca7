"""Finds palms in a frame with MediaPipe's lite palm detector."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.bundle import PALMS
from edge_sign.errors import EdgeSignError
from edge_sign.hand.crop import Crop
from edge_sign.hand.pretrained import PALM_DETECTOR
from edge_sign.runner import Runner
from edge_sign.runtimes import RUNTIMES

_SIZE = 192
# The detector's anchors: two per cell of a 24-cell grid, then six per cell of a 12-cell grid.
_ANCHORS = np.array(
    [
        ((column + 0.5) / cells, (row + 0.5) / cells)
        for cells, repeats in ((24, 2), (12, 6))
        for row in range(cells)
        for column in range(cells)
        for _ in range(repeats)
    ],
    np.float32,
)
_LEAST_LOGIT = -0.85  # a score of 0.3: generous, since the sign network has the last word on presence
_MOST_PALMS = 3


class PalmDetector:
    """Proposes crops that may hold a hand."""

    def __init__(self, runner: Runner | None = None) -> None:
        """It runs where `runner` does, or on LiteRT. A bundle holds it in each of its other formats."""
        if runner and runner.export.format != "tflite":
            self._model = runner.load(stem=PALMS)
        elif PALM_DETECTOR.is_file():
            self._model = RUNTIMES["litert"].load(PALM_DETECTOR, runner.threads if runner else 1)
        else:
            raise EdgeSignError(f"The palm detector {PALM_DETECTOR} is missing. Reinstall edge-sign.")

    def find(self, frame: Rgb, view: Crop) -> Iterator[Crop]:
        """Yield a crop for each palm inside `view`, surest first, wide enough for spread fingers."""
        pixels = view.cut(frame, _SIZE, cv2.BORDER_CONSTANT)
        boxes, logits = self._model(pixels * np.float32(1 / 255))
        found = np.flatnonzero(logits[:, 0] > _LEAST_LOGIT)
        scores = 1 / (1 + np.exp(-logits[found, 0]))
        # Each row holds pairs: centre, size, then seven points, of which the wrist is first.
        palms = boxes[found].reshape(-1, 9, 2) / _SIZE
        sides = palms[:, 1].max(axis=1)
        palms += _ANCHORS[found, None]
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
