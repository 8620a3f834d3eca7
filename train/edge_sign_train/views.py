"""Training crops: a hand as a tracker might get it, in some other room."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Affine, Floats, Landmarks, Rgb
from edge_sign.camera import lighting
from edge_sign.hand.crop import Crop, inverse, transform, warp
from edge_sign_train.hands import Hand
from edge_sign_train.posing import posed


@dataclass(frozen=True)
class Placement:
    """A way to place a crop, and which heads learn from it."""

    share: float
    shift: float
    """Standard deviation, in crop sides."""
    zoom: tuple[float, float]
    turn: float
    """Standard deviation, in radians."""
    readable: bool


TRACKED = Placement(0.74, 0.035, (0.88, 1.18), 0.13, readable=True)
_PLACEMENTS = (
    TRACKED,
    Placement(0.10, 0.09, (1.0, 1.5), 0.35, readable=True),  # after a quick move, or from the palm detector
    Placement(0.10, 0.14, (0.9, 2.0), 0.9, readable=False),  # a whole picture, or a poor detection
    Placement(0.06, 0.1, (0.58, 0.9), 0.25, readable=False),  # too tight: the landmarks must push it open
)


@dataclass(frozen=True, slots=True)
class View:
    """One crop. `landmarks` are in crop coordinates, and None when the crop holds no hand."""

    pixels: Rgb
    direction: Floats
    landmarks: Landmarks | None = None
    pose: Floats | None = None
    """What the pose branch should be given. None when the crop is placed too badly to read a sign from."""


class Viewer:
    """Makes random views, `size` pixels square."""

    def __init__(self, size: int, scenes: Sequence[Rgb], rng: Generator) -> None:
        self._size, self._scenes, self._rng = size, scenes, rng

    def of_hand(self, hand: Hand, placement: Placement | None = None, tilt: float = 0) -> View:
        """`tilt` turns the hand by that many more degrees."""
        rng = self._rng
        if placement is None:
            placement = _PLACEMENTS[rng.choice(len(_PLACEMENTS), p=[each.share for each in _PLACEMENTS])]
        # Mirror, stretch and tilt the picture first, so that the crop is the one the runtime would take.
        distortion = self._distortion(tilt)
        distorted = transform(hand.landmarks, distortion)
        crop = Crop.around(distorted)
        right, down = rng.normal(0, placement.shift, 2)
        crop = crop.moved(right, down, rng.uniform(*placement.zoom), rng.normal(0, placement.turn))
        to_picture = inverse(distortion) @ np.vstack([crop.to_frame(), (0, 0, 1)], dtype=np.float32)
        landmarks = transform(hand.landmarks, inverse(to_picture))
        pixels = lighting.photographed(self._staged(hand, to_picture), rng, sharp=crop.side > 80)
        return View(pixels, crop.direction(), landmarks, posed(distorted) if placement.readable else None)

    def of_movement(self, hand: Hand) -> View:
        """A hand smeared by a quick move. It can be followed, but shows no sign."""
        rng = self._rng
        view = self.of_hand(hand)
        length = int(self._size * rng.uniform(0.13, 0.28))
        streak = np.zeros((length, length), np.float32)
        end = int(rng.integers(length))
        cv2.line(streak, (0, end), (length - 1, length - 1 - end), 1)
        streak = (streak.T if rng.random() < 0.5 else streak) / streak.sum()
        return replace(view, pixels=np.asarray(cv2.filter2D(view.pixels, -1, streak)))

    def of_nothing(self, hand: Hand) -> View:
        """A scene, a forearm or one finger. Without the last two, tracking shrinks onto them and stays."""
        rng = self._rng
        crop = Crop.around(hand.landmarks)
        chance = rng.random()
        if chance < 0.7:
            pixels = self._background()
        else:
            if chance < 0.9:
                x, y, _ = hand.landmarks[rng.integers(21)].tolist()
                crop = Crop(x, y, crop.side * rng.uniform(0.1, 0.3), rng.uniform(-np.pi, np.pi))
            else:
                crop = crop.moved(rng.normal(0, 0.2), rng.uniform(0.7, 0.9), 0.7, rng.normal(0, 0.2))
            pixels = self._staged(hand, crop.to_frame())
        return View(lighting.photographed(pixels, rng), crop.direction())

    def of_decoy(self, scene: Rgb, crop: Crop) -> View:
        """A patch that looks like a hand, and is none."""
        rng = self._rng
        right, down = rng.normal(0, 0.03, 2)
        crop = crop.moved(right, down, rng.uniform(0.92, 1.08), rng.normal(0, 0.1))
        pixels = crop.cut(scene, self._size, mirrored=rng.random() < 0.5)
        return View(lighting.photographed(pixels, rng) if rng.random() < 0.5 else pixels, crop.direction())

    def _distortion(self, tilt: float) -> Affine:
        rng = self._rng
        turn = cv2.getRotationMatrix2D((0, 0), rng.normal(tilt, 9), 1)
        stretch = np.exp(rng.normal(0, 0.07))
        mirror = rng.choice([-1, 1])
        shape = np.array([[mirror * stretch, rng.normal(0, 0.06), 0], [0, 1 / stretch, 0], [0, 0, 1]])
        return (turn @ shape).astype(np.float32)

    def _staged(self, hand: Hand, to_picture: Affine) -> Rgb:
        """The crop with, about half the time, other skin and another background."""
        rng = self._rng
        behind = pixels = warp(hand.picture(), to_picture, self._size)
        tint, paste = hand.grey and rng.random() < 0.85, rng.random() < 0.5
        if not (tint or paste):
            return pixels
        if (outline := hand.mask()) is None:
            return (lighting.skin_tinted if tint else lighting.skin_shaded)(pixels, rng)
        if tint:
            pixels = lighting.skin_tinted(pixels, rng)
        if rng.random() < 0.5:
            pixels = lighting.skin_shaded(pixels, rng)
        if paste:
            behind = self._background()
        mask = warp(outline, to_picture, self._size, cv2.BORDER_CONSTANT)
        share = cv2.blur(mask, (3, 3)) * np.float32(1 / 255)
        return np.asarray(cv2.blendLinear(pixels, behind, share, 1 - share))

    def _background(self) -> Rgb:
        rng = self._rng
        if not self._scenes or rng.random() < 0.15:
            return self._clutter()
        scene = self._scenes[int(rng.integers(len(self._scenes)))]
        turn = rng.normal(0, 0.3 if rng.random() < 0.7 else 1.5)
        right, down = rng.uniform(-0.25, 0.25, 2)
        crop = Crop.whole(scene).moved(right, down, rng.uniform(0.2, 1.0), turn)
        return crop.cut(scene, self._size, cv2.BORDER_REFLECT)

    def _clutter(self) -> Rgb:
        """Blotches and edges, half the time in skin tones, as a face or a chest behind the hand."""
        rng, size = self._rng, self._size
        cells = rng.integers(2, 12)
        blotches = np.clip(rng.normal(rng.uniform(40, 220, 3), rng.uniform(3, 45), (cells, cells, 3)), 0, 255)
        pixels: Rgb = np.asarray(
            cv2.resize(blotches.astype(np.uint8), (size, size), interpolation=cv2.INTER_CUBIC)
        )
        for _ in range(rng.integers(5)):
            start, end = rng.integers(-size // 2, size * 3 // 2, (2, 2)).tolist()
            cv2.line(pixels, start, end, rng.integers(256, size=3).tolist(), int(rng.integers(1, size // 3)))
        return lighting.skin_tinted(pixels[..., [1, 1, 1]], rng) if rng.random() < 0.5 else pixels
