"""Batches of whole pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats, Rgb
from edge_sign.camera import lighting
from edge_sign.hand.crop import Crop
from edge_sign.runner import Runner
from edge_sign.sign.framing import resized
from edge_sign.sign.network import UPRIGHT, Network, open_network, softmax
from edge_sign_train.batches import TEMPERATURE
from edge_sign_train.feeding import Batch
from edge_sign_train.landmarker import is_grey
from edge_sign_train.shelf import Shelved

RESIZE = "antialias"  # Pillow's bilinear, as in torchvision
# Standard deviations of the shift in sides, of the zoom's logarithm, and of the turn in radians.
_JITTERS = {"light": (0.05, 0.12, 0.1), "webcam": (0.06, 0.12, 0.16)}


@dataclass(frozen=True)
class Wholes:
    pictures: Sequence[Shelved]
    classes: np.ndarray
    odds: np.ndarray
    shape: tuple[int, int, int]
    """Pictures in a batch, their side, and the number of classes."""
    augment: str
    teacher: Runner | None

    def draw(self, rng: Generator, decoys: Floats) -> Batch:
        count, side, classes = self.shape
        drawn = rng.choice(len(self.pictures), count, p=self.odds)
        views = [self._view(self.pictures[index].decoded(), rng) for index in drawn]
        truths = (np.arange(classes) == self.classes[drawn, None]).astype(np.float32)
        opinions = np.array([self._opinion(view) for view in views]) if self.teacher else truths
        return (
            {"crop": np.array([resized(view, (side, side), RESIZE) for view in views])},
            {"sign": truths, "distilled": opinions},
            {"sign": np.ones(count, np.float32), "distilled": np.full(count, bool(self.teacher), np.float32)},
        )

    def _view(self, picture: Rgb, rng: Generator) -> Rgb:
        if self.augment == "none":
            return picture
        side = max(self.shape[1], *picture.shape)
        picture, (shift, zoom, turn) = resized(picture, (side, side), RESIZE), _JITTERS[self.augment]
        right, down = rng.normal(0, shift, 2)
        crop = Crop.whole(picture).moved(right, down, np.exp(rng.normal(0, zoom)), rng.normal(0, turn))
        picture = crop.cut(picture, side, mirrored=rng.random() < 0.5)
        if self.augment == "light":
            return np.asarray(cv2.convertScaleAbs(picture, alpha=np.exp(rng.normal(0, 0.12))))
        if rng.random() < 0.5:
            picture = (lighting.skin_tinted if is_grey(picture) else lighting.skin_shaded)(picture, rng)
        return lighting.photographed(picture, rng, sharp=side >= 96)

    def _opinion(self, view: Rgb) -> Floats:
        assert self.teacher
        manifest = self.teacher.bundle.manifest
        return softmax(
            self._network(resized(view, manifest.input_shape, manifest.resize), UPRIGHT).logits, TEMPERATURE
        )

    @cached_property
    def _network(self) -> Network:
        assert self.teacher
        return open_network(self.teacher)
