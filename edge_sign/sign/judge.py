"""Turns a network's passes over one pose into calibrated scores, and into the evidence for them."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from edge_sign.arrays import Floats
from edge_sign.bundle import HEAD, Bundle
from edge_sign.sign.gradcam import GradCam
from edge_sign.sign.network import Outputs


class Judge:
    """A bundle's calibration and, with `explain`, its head."""

    def __init__(self, bundle: Bundle, explain: bool) -> None:
        manifest = bundle.manifest
        self._temperature, self._classes = manifest.temperature, len(manifest.labels)
        self._width = self._classes + manifest.rejects
        self.gradcam = GradCam.load(bundle.file(HEAD)) if explain and HEAD in manifest.sha256 else None

    def scores(self, passes: Sequence[Outputs]) -> Floats:
        """The mean logits, calibrated. A rejecting network's end with that of no sign, which is 0."""
        scores = np.zeros(self._width, np.float32)
        scores[: self._classes] = self._mean([each.logits for each in passes])
        return scores

    def evidence(self, passes: Sequence[Outputs], index: int) -> Floats:
        """(rows, columns): Grad-CAM of one of those scores, before its ReLU."""
        assert self.gradcam
        return self._mean([self.gradcam.evidence(each, index) for each in passes])

    def _mean(self, arrays: list[Floats]) -> Floats:
        return reduce(np.add, arrays) / (self._temperature * len(arrays))
