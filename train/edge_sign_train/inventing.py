"""Invents poses that are no sign, so that any alphabet can learn to refuse them with no further data.

They are spread thinly over all that a hand can do. Where one happens to be a sign, the sign's own
examples outnumber it.
"""

import cv2
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats, Landmarks
from edge_sign.bundle import HANDSHAPES, STARTERS
from edge_sign.hand.skeleton import FINGERS, PALM, WRIST

_FINGERS = np.array(FINGERS)
_BASES = _FINGERS[:, 0]
_IN_BETWEEN_SHARE = 0.2
_TOGETHER_SHARE = 0.35  # a resting or waving hand bends its four fingers alike
_TURNED_SHARE = 0.4


class Inventor:
    """Recombines the fingers of real hands, (n, 21, 3), which keeps the landmark network's own habits."""

    def __init__(self, hands: Floats, labels: np.ndarray, rng: Generator) -> None:
        self._labels, self._rng = labels, rng
        # A small alphabet may never straighten some finger, so the starters' handshapes lend theirs.
        lent = np.concatenate([np.load(STARTERS / name / HANDSHAPES) for name in ("arsl", "asl")])
        hands = np.concatenate([hands, lent.repeat(1 + len(hands) // (5 * len(lent)), axis=0)])
        self._axes = np.array([_palm_axes(hand) for hand in hands])
        self._hands = np.einsum("njc,nca->nja", hands - hands[:, [WRIST]], np.linalg.pinv(self._axes))
        # A finger is as straight as its tip is far from the wrist; a thumb, from the little finger's knuckle.
        anchors = self._hands[:, [PALM[-1], *[WRIST] * 4]]
        reach = np.linalg.norm(self._hands[:, _FINGERS[:, -1]] - anchors, axis=2).T
        self._by_reach = np.argsort(reach)
        self._reach = np.sort(reach)
        self._bent, self._straight = np.percentile(reach, (3, 97), axis=1)

    def draw(self) -> Landmarks:
        rng = self._rng
        first, second = rng.integers(len(self._labels), size=2)
        hand = self._hands[first].copy()
        if rng.random() < _IN_BETWEEN_SHARE and self._labels[first] != self._labels[second]:
            hand += (self._hands[second] - hand) * rng.uniform(0.35, 0.65)
        else:
            self._refinger(hand)
        turn: np.ndarray = np.eye(3)
        if rng.random() < _TURNED_SHARE:
            turn = cv2.Rodrigues(np.array([0, rng.uniform(-np.pi, np.pi), 0]))[0]
            turn = turn @ cv2.Rodrigues(np.array([0, 0, rng.uniform(-np.pi, np.pi)]))[0]
        return (hand @ self._axes[first] @ turn).astype(np.float32)

    def _refinger(self, hand: Landmarks) -> None:
        rng = self._rng
        straightness = rng.beta(0.4, 0.4, 5)
        if rng.random() < _TOGETHER_SHARE:
            straightness[1:] = straightness[1]
        wanted = self._bent + (self._straight - self._bent) * straightness + rng.normal(0, 0.04, 5)
        for finger, joints in enumerate(_FINGERS):
            rank = min(int(np.searchsorted(self._reach[finger], wanted[finger])), len(self._hands) - 1)
            donor = self._hands[self._by_reach[finger, rank], joints]
            hand[joints] = donor - donor[0] + hand[_BASES[finger]]


def _palm_axes(hand: Landmarks) -> Floats:
    """(3, 3), a palm long each: across the palm, along it, and out of it. Either hand is alike in them."""
    along = hand[list(PALM[2:])].mean(axis=0) - hand[WRIST]
    size = np.linalg.norm(along) + 1e-6
    out = np.cross(hand[PALM[2]] - hand[PALM[-1]], along)
    out *= size / (np.linalg.norm(out) + 1e-6)
    across = np.cross(along, out) / size
    bending = (hand[_FINGERS[:, -1]] - hand[_BASES]).sum(axis=0) @ out  # fingers bend towards the palm
    return np.array([across, along, out if bending >= 0 else -out])
