"""The hands that training draws from: found once, trimmed, masked and shelved."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from threading import Lock
from typing import NamedTuple

import cv2
import numpy as np
from platformdirs import user_cache_path

from edge_sign.arrays import Landmarks, Mask, Rgb
from edge_sign.camera.encoding import as_jpeg
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.reading import examine, workers_for
from edge_sign.hand.crop import Crop
from edge_sign.progress import note_each
from edge_sign_train.landmarker import Landmarker, is_grey
from edge_sign_train.masks import box_around, hand_mask, without_hand
from edge_sign_train.shelf import Shelf, Shelved

_CROP_PIXELS = 176  # a hand is kept at no more than this to a crop's side, just over the largest input
_KEPT = 2.0  # crop sides of surroundings kept with a hand
_CACHE = "landmarks-2.sqlite"  # number it anew when the landmarker changes
_MOST_SCENES = 400
_TOUCHING = 0.2  # crop sides between the nearest landmarks of two hands that make one sign
_TWO_HANDED = 0.2  # of a class's pictures; one hand often hides the other from the detector


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand and its near surroundings. Landmarks are in the pixels of `picture()`."""

    example: Example
    landmarks: Landmarks
    grey: bool
    pixels: Shelved
    outline: Shelved | None
    """None where the sign has a second hand that was not found, so that nothing around it may be replaced."""

    def picture(self) -> Rgb:
        return self.pixels.decoded()

    def mask(self) -> Mask | None:
        return self.outline.decoded(cv2.IMREAD_GRAYSCALE) if self.outline else None


@dataclass(frozen=True)
class Found:
    hands: list[Hand]
    """A two-handed sign gives both, since tracking may settle on either."""
    scenes: list[Rgb]
    """Some of the pictures, with the hand painted out."""
    handless: list[Example]
    two_handed: set[str]


class _Cutout(NamedTuple):
    landmarks: Landmarks
    grey: bool
    jpeg: bytes
    mask_png: bytes


def find_hands(examples: Sequence[Example], shelf: Shelf) -> Found:
    sightings: list[tuple[Example, list[Hand], list[Rgb]]] = []
    scenic, faults = {each.name for each in examples[:: len(examples) // _MOST_SCENES + 1]}, list[Fault]()
    cache_path = user_cache_path("edge-sign", ensure_exists=True) / _CACHE
    with closing(sqlite3.connect(cache_path, 60, isolation_level=None, check_same_thread=False)) as cache:
        cache.execute("PRAGMA synchronous = OFF")
        cache.execute("CREATE TABLE IF NOT EXISTS landmarks (picture BLOB PRIMARY KEY, points BLOB)")
        look = partial(_look, partial(_landmarks, cache, Lock()), scenic)
        workers = [partial(look, Landmarker()) for _ in range(workers_for(len(examples)))]
        for example, (cutouts, scenes) in examine(examples, workers, faults, "Finding hands"):
            hands = [
                Hand(example, *each[:2], shelf.put(each.jpeg), shelf.put(each.mask_png)) for each in cutouts
            ]
            sightings.append((example, hands, scenes))
    note_each("Left out", [fault.message for fault in faults])

    sizes = Counter(example.label for example, hands, _ in sightings if hands)
    pairs = Counter(example.label for example, hands, _ in sightings if hands[1:])
    two_handed = {label for label, count in pairs.items() if label and count >= _TWO_HANDED * sizes[label]}
    found = Found([], [], [example for example, hands, _ in sightings if not hands], two_handed)
    for example, hands, scenes in sightings:
        if example.label not in two_handed:
            found.hands.extend(hands[:1])
            found.scenes.extend(scenes)
        else:
            found.hands.extend(hands if hands[1:] else [replace(hand, outline=None) for hand in hands])
    return found


def _look(
    landmarks_of: Callable[[Landmarker, Rgb], list[Landmarks]],
    scenic: set[str],
    landmarker: Landmarker,
    example: Example,
    picture: Rgb,
) -> tuple[list[_Cutout], list[Rgb]]:
    everyone = landmarks_of(landmarker, picture)
    box = None if example.cut else example.box
    signing = [
        each for each in everyone if not box or box.holds(*(each.mean(axis=0)[:2] / picture.shape[1::-1]))
    ]
    if example.cut:  # other signs may reach into the cut, around the one in its middle
        signing.sort(key=lambda each: np.linalg.norm(each.mean(axis=0)[:2] / picture.shape[1::-1] - 0.5))
    if len(signing) > 1 and not _touch(*signing):
        signing = signing[:1]
    scenes = without_hand(picture, everyone[0]) if len(everyone) == 1 and example.name in scenic else []
    return [_cut_out(picture, hand, signing) for hand in signing], scenes


def _landmarks(
    cache: sqlite3.Connection, lock: Lock, landmarker: Landmarker, picture: Rgb
) -> list[Landmarks]:
    key = hashlib.sha256(repr(picture.shape).encode() + picture.tobytes()).digest()
    with lock:
        row = cache.execute("SELECT points FROM landmarks WHERE picture = ?", (key,)).fetchone()
    if row:
        return list(np.frombuffer(row[0], np.float32).reshape(-1, 21, 3))
    hands = landmarker(picture)
    with lock:
        cache.execute(
            "INSERT OR REPLACE INTO landmarks VALUES (?, ?)", (key, np.array(hands, np.float32).tobytes())
        )
    return hands


def _touch(first: Landmarks, second: Landmarks) -> bool:
    gaps = np.linalg.norm(first[:, None, :2] - second[None, :, :2], axis=2)
    return bool(gaps.min() < _TOUCHING * Crop.around(first).side)


def _cut_out(picture: Rgb, own: Landmarks, signing: list[Landmarks]) -> _Cutout:
    crop = Crop.around(own)
    rows, columns = box_around(crop, _KEPT)
    scale = min(1, _CROP_PIXELS / crop.side)
    patch = np.asarray(cv2.resize(picture[rows, columns], None, None, scale, scale, cv2.INTER_AREA), np.uint8)
    own, *hands = (
        ((each - (columns.start, rows.start, 0)) * scale).astype(np.float32) for each in (own, *signing)
    )
    mask = np.maximum.reduce([hand_mask(patch, hand) for hand in hands])
    mask_png = cv2.imencode(".png", mask, [cv2.IMWRITE_PNG_BILEVEL, 1])[1]
    return _Cutout(own, is_grey(picture), as_jpeg(patch), mask_png.tobytes())
