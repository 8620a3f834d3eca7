"""A synthetic text benchmark: names spelled by animating signers' real stills, read through `transcribe`.

Each letter is another photograph. The hand trembles and drifts while it is held, and between letters one
photograph fades into the next while both move and blur. A doubled letter bounces or slides. No finger
really bends, and there is no J or Z, so this says less than video of people would.
"""

import argparse
import json
import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from edge_sign import Recognizer, transcribe
from edge_sign.camera.frames import Frame
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.reading import readable
from edge_sign.hand.skeleton import palm_size

NAMES = """
    AARON ABIGAIL AHMED ALEX AMY ANNA BELLA BRUNO CARLOS CHLOE DAVID DIEGO ELLEN EMMA FATIMA FELIX GEORGE
    GRACE HANNAH HUGO IBRAHIM INGRID ISAAC KEVIN KOFI LAYLA LEO LUCY MARIA MATTHEW MEI NADIA NOAH OLIVIA
    OMAR PAUL PRIYA QUINN RAVI ROBERT SAM SOFIA TARIQ TODD UMA VICTOR WEI WILLIAM YUKI YUSUF
""".split()  # noqa: SIM905
PACES = 1, 2, 3  # letters a second
SIZE = 640, 480
MOVING_SHARE, LONGEST_MOVE = 0.4, 0.3  # of a letter's time; seconds
SHUTTER = 1 / 60


@dataclass(frozen=True)
class Still:
    pixels: np.ndarray
    centre: np.ndarray
    palm: float


def stills_of(data, recognizer, signers):
    """By signer and letter. The model only says where the hand is; a picture where it finds none is kept."""
    stills = defaultdict(lambda: defaultdict(list))
    with open_dataset(data) as dataset:
        examples = dataset.examples
        for example, picture in readable(each for each in examples if not signers or each.signer in signers):
            points, (height, width) = recognizer.read_still(picture).landmarks, picture.shape[:2]
            place = (
                (np.array([width, height]) / 2, height / 5)
                if points is None
                else (points[:, :2].mean(axis=0), palm_size(points))
            )
            stills[example.signer][example.label].append(Still(picture, *place))
    return stills


class Spelled:
    """A source of frames. The hand rises, spells the name and drops. Places are in palms."""

    def __init__(self, name, stills, pace, rate, rng):
        self.rate, self._rng = rate, rng
        self._tremor = rng.uniform(0, 2 * math.pi, (2, 3))
        still, place = stills[name[0]][rng.integers(len(stills[name[0]]))], rng.normal(0, 0.15, 2)
        below = np.array([0, SIZE[1] / still.palm])
        keys = [(0, still, below)]
        for before, letter in zip(" " + name, name, strict=False):
            period = rng.uniform(0.85, 1.15) / pace
            move = min(MOVING_SHARE * period, LONGEST_MOVE)
            if before == " ":
                keys.append((0.4, still, place))
            elif letter != before:
                still, place = stills[letter][rng.integers(len(stills[letter]))], rng.normal(0, 0.15, 2)
                keys.append((move, still, place))
            elif rng.random() < 0.5:
                place = place + np.array([rng.choice([-1, 1]) * rng.uniform(0.5, 1), 0])
                keys.append((move, still, place))
            else:
                keys += [
                    (move / 2, still, place + np.array([0, rng.uniform(0.4, 0.7)])),
                    (move / 2, still, place),
                ]
            keys.append((period - move, still, place))
        self._keys = [*keys, (0.4, still, below)]
        self._times = np.cumsum([span for span, *_ in self._keys])

    def __iter__(self):
        for seconds in np.arange(0, self._times[-1], 1 / self.rate).tolist():
            first, second, part, place = self._at(seconds)
            picture = self._placed(first, place)
            if second is not first:
                picture = cv2.addWeighted(picture, 1 - part, self._placed(second, place), part, 0)
            smear = np.abs(place - self._at(max(seconds - SHUTTER, 0))[3])[:2] * first.palm
            yield Frame(cv2.blur(picture, (smear.astype(int) + 1).tolist()), seconds)

    def _at(self, seconds):
        """The two stills, how far the fade has gone, and the hand's x, y and turn."""
        step, part = divmod(np.interp(seconds, self._times, range(len(self._times))), 1)
        (_, first, start), (_, second, end) = self._keys[int(step) : int(step) + 2]
        part = (1 - math.cos(part * math.pi)) / 2
        drift, tremor = (
            np.sin(2 * math.pi * hz * seconds + self._tremor[i]) for i, hz in enumerate((0.5, 6))
        )
        return first, second, part, np.append(start + (end - start) * part, 0) + 0.08 * drift + 0.01 * tremor

    def _placed(self, still, place):
        motion = cv2.getRotationMatrix2D(still.centre.tolist(), math.degrees(place[2]), 1)
        motion[:, 2] += np.array(SIZE) / 2 - still.centre + place[:2] * still.palm
        return cv2.warpAffine(still.pixels, motion, SIZE, borderMode=cv2.BORDER_REPLICATE)


def clips(stills, names, rate):
    """Yield each pace, name and clip. A signer spells only names whose letters they have."""
    rng = np.random.default_rng(0)
    for own in stills.values():
        spellable = [name for name in NAMES if set(name) <= set(own)]
        for pace in PACES:
            for name in rng.permutation(spellable)[:names].tolist():
                yield pace, name, Spelled(name, own, pace, rate, rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder or zip of <signer>/<LETTER>/ stills")
    parser.add_argument("--model", default="asl")
    parser.add_argument("--signer", action="append", help="only this signer; repeatable")
    parser.add_argument("--names", type=int, default=12, help="for each signer at each pace")
    parser.add_argument("--rate", type=float, default=30, help="frames a second")
    arguments = parser.parse_args()
    rows = []
    with Recognizer(arguments.model) as recognizer:
        stills = stills_of(arguments.data, recognizer, arguments.signer)
        for pace, name, clip in clips(stills, arguments.names, arguments.rate):
            text = "".join(written.letter for written in transcribe(clip, recognizer))
            rows.append((pace, len(name), Levenshtein.distance(name, text)))
    paces, lengths, errors = np.array(rows).T
    scores = {
        "kind": "synthetic",
        "names": len(rows),
        "letters": int(lengths.sum()),
        "character_error_rate": round(errors.sum() / lengths.sum(), 4),
        "by_letters_a_second": {
            pace: round(errors[paces == pace].sum() / lengths[paces == pace].sum(), 4) for pace in PACES
        },
        "names_right": round((errors == 0).mean(), 4),
    }
    print(json.dumps(scores, indent=2))


if __name__ == "__main__":
    main()
