"""A model's worst errors, each with what it looked at."""

import base64
from collections import Counter
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.camera.encoding import as_jpeg
from edge_sign.dataset.example import Example
from edge_sign.evaluation import Evaluation
from edge_sign.hand.crop import Crop
from edge_sign.recognizer import Recognizer
from edge_sign.runner import Runner
from edge_sign.screen.overlay import draw_heat
from edge_sign.sign.reading import Reading

MOST = 24
_OF_ONE_KIND = 3  # or one burst of frames would fill the page
_SIDE = 160


def worst_errors(evaluation: Evaluation, runner: Runner) -> list[dict[str, Any]]:
    """The surest wrong answers first, and missed hands last. The dataset must still be open."""
    rows = zip(evaluation.examples, evaluation.readings, evaluation.right, strict=True)
    wrong = sorted((row[:2] for row in rows if not row[2]), key=lambda row: -row[1].confidence)
    kinds, chosen = Counter[tuple[str, str | None]](), list[Example]()
    for example, reading in wrong:
        kinds[example.label, reading.label] += 1
        if kinds[example.label, reading.label] <= _OF_ONE_KIND and len(chosen) < MOST:
            chosen.append(example)
    with Recognizer(runner, explain=True) as recognizer:
        return [_described(example, recognizer) for example in chosen]


def _described(example: Example, recognizer: Recognizer) -> dict[str, Any]:
    picture = example.picture()
    reading = recognizer.read_still(picture)
    chances = np.zeros(0) if reading.probabilities is None else reading.probabilities
    return {
        "file": example.name,
        "label": example.label,
        "signer": example.signer,
        "read": reading.label,
        "confidence": reading.confidence,
        "top_three": [(recognizer.labels[each], float(chances[each])) for each in np.argsort(-chances)[:3]],
        "jpegs": [base64.b64encode(as_jpeg(each, 85)).decode() for each in _views(picture, reading)],
    }


def _views(picture: Rgb, reading: Reading) -> list[Rgb]:
    """The part that was read, upright, and then the same under its heat map."""
    crop, view = reading.crop, Crop.whole(picture)
    if crop and crop.side * max(1, crop.aspect) < view.side:
        view = Crop(crop.x, crop.y, max(crop.side, view.side / 4))
    sharp = view.cut(picture, max(_SIDE, round(view.side)), cv2.BORDER_CONSTANT)
    views = [np.asarray(cv2.resize(sharp, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), np.uint8)]
    if crop and reading.heatmap is not None:
        zoom = _SIDE / view.side
        x, y = ((at - middle) * zoom + _SIDE / 2 for at, middle in ((crop.x, view.x), (crop.y, view.y)))
        views.append(views[0].copy())
        draw_heat(views[1], reading.heatmap, replace(crop, x=x, y=y, side=crop.side * zoom))
    return views
