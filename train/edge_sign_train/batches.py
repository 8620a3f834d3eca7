"""Batches of views, with what each head should say about them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats, Rgb
from edge_sign.hand.crop import Crop
from edge_sign.runner import Runner
from edge_sign.sign.framing import resized
from edge_sign.sign.network import Network, open_network, softmax, with_no_sign
from edge_sign_train.feeding import Batch
from edge_sign_train.hands import Hand
from edge_sign_train.material import Material
from edge_sign_train.views import View, Viewer

TEMPERATURE = 2.0
"""Of distillation."""
_EMPTY_SHARE = 0.11
_DECOY_SHARE = 0.08
_UNLABELLED_SHARE = 0.22
_NON_SIGN_SHARE = 0.1
_MOVING_SHARE = 0.04
_TURNED_SHARE = 0.06  # a sign turned far enough is another sign, or none
_LABELLED_DOUBT = 0.02  # the chance of no sign that a labelled hand is taught

Lessons = dict[str, Floats | float]
_NO_HAND: Lessons = {"presence": 0.0}


@dataclass(frozen=True)
class Batches:
    """Draws batches. Unlabelled hands get their sign from the teacher or, without one, from their pose.

    Whether they show a sign at all is judged from their pose. No sign is the targets' last class.
    """

    material: Material
    size: int
    batch_size: int
    pose: list[Floats]
    teacher: Runner | None

    def draw(self, rng: Generator, decoys: Floats) -> Batch:
        material, count = self.material, self.batch_size
        viewer = Viewer(max(self.size, self._teaching.size if self._teaching else 0), material.scenes, rng)
        classes = len(material.labels) + 1
        widths = {"sign": classes, "distilled": classes, "landmarks": 63, "presence": 1}
        targets = {name: np.zeros((count, width), np.float32) for name, width in widths.items()}
        weights = {name: np.zeros(count, np.float32) for name in widths}
        views = []
        for row, index in enumerate(rng.choice(len(material.hands), count, p=material.odds)):
            if len(decoys) and rng.random() < _DECOY_SHARE:
                scene, *crop = rng.choice(decoys).tolist()
                view, lessons = viewer.of_decoy(material.backgrounds[int(scene)], Crop(*crop)), _NO_HAND
            else:
                view, lessons = self._lesson(material.hands[index], viewer, rng)
            views.append(view)
            for name, target in lessons.items():
                targets[name][row], weights[name][row] = target, 1
        inputs = {
            "crop": np.array([_resized(view.pixels, self.size) for view in views]),
            "direction": np.array([view.direction for view in views]),
        }
        return inputs, targets, weights

    @cached_property
    def _teaching(self) -> Network | None:
        return open_network(self.teacher) if self.teacher else None

    def _lesson(self, hand: Hand, viewer: Viewer, rng: Generator) -> tuple[View, Lessons]:
        material = self.material
        labelled = not (material.unlabelled and rng.random() < _UNLABELLED_SHARE)
        if not labelled:
            hand = material.unlabelled[int(rng.integers(len(material.unlabelled)))]
        non_sign = bool(material.non_signs) and rng.random() < _NON_SIGN_SHARE
        if non_sign:
            hand = material.non_signs[int(rng.integers(len(material.non_signs)))]
        if rng.random() < _EMPTY_SHARE:
            return viewer.of_nothing(hand), _NO_HAND
        moving, turned = rng.random(2) < (_MOVING_SHARE, _TURNED_SHARE)
        if moving:
            view = viewer.of_movement(hand)
        else:
            view = viewer.of_hand(hand, tilt=rng.uniform(45, 315) if turned else 0)
        assert view.landmarks is not None
        lessons: Lessons = {"presence": 1.0, "landmarks": view.landmarks.ravel()}
        if view.pose is None:
            return view, lessons
        labelled, non_sign = labelled and not turned, non_sign or moving
        if non_sign or labelled:
            label = None if non_sign else hand.example.label
            lessons["sign"] = np.array([each == label for each in (*material.labels, None)], np.float32)
        if not non_sign and (self._teaching or not labelled):
            lessons["distilled"] = self._opinion(view, labelled)
        return view, lessons

    def _opinion(self, view: View, labelled: bool) -> Floats:
        assert view.pose is not None
        kernel, bias, out_kernel, out_bias = self.pose
        logits = np.maximum(view.pose @ kernel + bias, 0) @ out_kernel + out_bias
        no_sign = _LABELLED_DOUBT if labelled else softmax(with_no_sign(logits), TEMPERATURE)[-1]
        if self._teaching:
            logits = self._teaching(_resized(view.pixels, self._teaching.size), view.direction).logits
        return np.append(softmax(logits, TEMPERATURE) * (1 - no_sign), no_sign)


def _resized(pixels: Rgb, size: int) -> Rgb:
    return resized(pixels, (size, size), "bilinear")
