"""What skin, light and a cheap camera do to a crop."""

import cv2
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Rgb

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None]
_NOISE = np.random.default_rng(0).normal(size=(512, 512, 3)).astype(np.float32)  # cut at random: far cheaper


def skin_tinted(grey: Rgb, rng: Generator) -> Rgb:
    """A grey picture in some skin tone, redder in its shadows."""
    warmth = rng.uniform(0.3, 1.5)
    gamma = 1 + warmth * np.array([-0.22, rng.uniform(0.08, 0.22), rng.uniform(0.25, 0.45)])
    return _mapped(grey, _LEVELS**gamma * (1 - warmth * np.array([0, 0.05, 0.1])))


def skin_shaded(picture: Rgb, rng: Generator) -> Rgb:
    """Darker or paler skin, for a hand that is about to be set against another background."""
    return _mapped(picture, _LEVELS ** rng.uniform(0.7, 1.5) * rng.uniform(0.55, 1.15))


def photographed(crop: Rgb, rng: Generator, sharp: bool = True) -> Rgb:
    """The crop in other light, through another camera. One that is not `sharp` is blurred no further."""
    height, width = crop.shape[:2]
    if rng.random() < 0.5:
        saturation = 0.0 if rng.random() < 0.1 else rng.uniform(0.4, 1.4)
        mix = saturation * np.eye(3) + (1 - saturation) * np.array([[0.3, 0.59, 0.11]] * 3)
        crop = np.asarray(cv2.transform(crop, mix))
    if rng.random() < 0.35:  # a lamp to one side, or a shadow
        field = cv2.resize(
            rng.uniform(0.55, 1.35, (3, 3, 1)).repeat(3, 2).astype(np.float32), (width, height)
        )
        crop = np.asarray(cv2.multiply(crop, field, dtype=cv2.CV_8U))
    if rng.random() < 0.85:
        crop = _exposed(crop, rng)
    if sharp and rng.random() < 0.45:
        crop = _blurred(crop, rng)
    if rng.random() < 0.4:
        top, left = rng.integers(len(_NOISE), size=2)
        noise = _NOISE.take(range(top, top + height), 0, mode="wrap").take(
            range(left, left + width), 1, mode="wrap"
        )
        crop = np.asarray(cv2.addWeighted(crop, 1, noise, rng.uniform(1, 8), 0, dtype=cv2.CV_8U))
    if rng.random() < 0.15:
        jpeg = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 70))])[1]
        crop = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return crop


def _exposed(crop: Rgb, rng: Generator) -> Rgb:
    """From dark to blown out, judged by the middle of the crop so that some detail always survives."""
    middle = tuple(slice(side // 3, side - side // 3, 4) for side in crop.shape[:2])
    level = max(float(crop[middle].mean()) / 255, 0.05)
    chance = rng.random()
    if chance < 0.15:
        gain = rng.uniform(0.75, 1.05) / level
    elif chance < 0.3:
        gain = rng.uniform(0.1, 0.3) / level
    else:
        gain = min(float(np.exp(rng.normal(0, 0.22))), 0.95 / level)
    haze = rng.uniform(0, 0.3) if rng.random() < 0.25 else 0
    lit = np.clip(_LEVELS * gain * np.exp(rng.normal(0, 0.07, 3)), 0, 1) ** np.exp(rng.normal(0, 0.2))
    return _mapped(crop, haze + (1 - haze) * lit)


def _blurred(crop: Rgb, rng: Generator) -> Rgb:
    size, kind = len(crop), rng.integers(3)
    if kind == 0:  # out of focus
        return np.asarray(cv2.GaussianBlur(crop, (0, 0), rng.uniform(0.004, 0.014) * size))
    if kind == 1:  # far away
        small = int(size * rng.uniform(0.3, 0.8))
        return np.asarray(cv2.resize(cv2.resize(crop, (small, small)), crop.shape[1::-1]))
    length = int(size * rng.uniform(0.02, 0.06))  # moving
    return np.asarray(cv2.blur(crop, (length, 1) if rng.random() < 0.5 else (1, length)))


def _mapped(picture: Rgb, curves: np.ndarray) -> Rgb:
    """Apply (256, 1 or 3) tone curves that run from 0 to 1."""
    table = np.broadcast_to(np.clip(curves * 255, 0, 255), (256, 3)).round().astype(np.uint8)
    return np.asarray(cv2.LUT(picture, np.ascontiguousarray(table[:, None])))
