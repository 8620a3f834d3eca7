"""What the benchmark times and shows. A report shows only the drawn hand, never a dataset's pictures."""

import base64
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edge_sign.bundle import HANDSHAPES, HEAD, Bundle
from edge_sign.camera.encoding import as_jpeg
from edge_sign.dataset.reading import readable
from edge_sign.dataset.sampling import spread
from edge_sign.drawn.clip import DrawnClip, still_of
from edge_sign.drawn.signs import signs_of
from edge_sign.evaluation import Evaluation
from edge_sign.recognizer import Recognizer
from edge_sign.screen.overlay import annotate

_DRAWN_FRAMES, _RATE = 120, 30
_PICTURES, _REPEATS = 8, 8
_SHOWN_SIGNS, _SHOWN_SIDE = 3, 240


def save_clips(bundle: Bundle, reference: Evaluation | None, folder: Path) -> list[Path]:
    """Frames to time: some of the dataset's pictures, each held as in a video, or else the drawn clip."""
    if reference:
        pairs = zip(reference.examples, reference.readings, strict=True)
        examples = [
            example for example, reading in pairs if reading.landmarks is not None
        ] or reference.examples
        clips = [[picture] * _REPEATS for _, picture in readable(spread(examples, _PICTURES))]
    else:
        clips = [[frame.pixels for frame in islice(DrawnClip(drawable(bundle), rate=_RATE), _DRAWN_FRAMES)]]
    paths = [folder / f"{number}.npy" for number in range(len(clips))]
    for path, clip in zip(paths, clips, strict=True):
        np.save(path, clip)
    return paths


def heat_maps(recognizers: Sequence[Recognizer]) -> list[dict[str, Any]]:
    """The same drawn signs as the float model and each int8 file read them, as JPEG in base64."""
    first, *others = recognizers
    if HEAD not in first.runner.bundle.manifest.sha256:
        return []
    bundle = drawable(first.runner.bundle)
    signs = [sign for sign in signs_of(bundle) if sign.shape is not None and not sign.stroke]
    shown = signs[:: max(1, len(signs) // _SHOWN_SIGNS)][:_SHOWN_SIGNS]
    pictures = [still_of(sign)[40:440, 120:520] for sign in shown]
    columns = []
    for recognizer in (first, *(each for each in others if each.runner.export.precision == "int8")):
        drawn = (annotate(picture, recognizer.read_still(picture), None) for picture in pictures)
        small = (cv2.resize(each, (_SHOWN_SIDE, _SHOWN_SIDE), interpolation=cv2.INTER_AREA) for each in drawn)
        jpegs = [base64.b64encode(as_jpeg(np.asarray(each))).decode() for each in small]
        columns.append({"file": str(recognizer.runner), "jpegs": jpegs})
    return columns


def drawable(bundle: Bundle) -> Bundle:
    """An imported classifier has no handshapes, so it is shown the starter's."""
    return bundle if HANDSHAPES in bundle.manifest.sha256 else Bundle.open("asl")
