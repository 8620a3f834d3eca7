"""A drawn hand that spells a word, as a source of frames."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from edge_sign.arrays import Floats, Rgb
from edge_sign.bundle import HANDSHAPES, Bundle
from edge_sign.camera.frames import Frame
from edge_sign.drawn.hand import draw_hand
from edge_sign.drawn.signs import Sign, signs_of
from edge_sign.errors import EdgeSignError

LONGEST_WORD = 40
_WORDS = ("WORLD", "سلام")
_WIDTH, _HEIGHT = 640, 480
_PALM = 112  # pixels
_MOVING_SHARE = 0.25  # of a letter's time
_RISE, _PAUSE, _STROKE, _STEM = 0.3, 2.0, 0.8, 1.2  # seconds
_BELOW, _BOUNCE, _SLIDE = np.array([(0, _HEIGHT / _PALM, 0), (0, 0.5, 0), (0.7, 0, 0)], np.float32)


class Key(NamedTuple):
    """A pose, in palms, and the seconds that the hand takes to reach it."""

    span: float
    pose: Floats
    eased: bool = True


class DrawnClip:
    """Spells `word` in the bundle's own handshapes. By default it picks a word that the alphabet has.

    `pace` is in letters a second. A doubled letter slides or, with `bounce`, bounces. With `mirror`,
    the clip's caption is made to be read in one.
    """

    def __init__(
        self,
        bundle: Bundle,
        word: str | None = None,
        rate: float = 20,
        pace: float = 0.8,
        bounce: bool = False,
        mirror: bool = False,
    ) -> None:
        texts = bundle.manifest.texts
        spellable = (each for each in _WORDS if set(each) <= set(texts))
        signs = [sign for sign in signs_of(bundle) if sign.shape is not None]
        self.word = word or next(spellable, "".join(sign.text for sign in signs[:4]))
        self.rate = rate
        if len(word or "") > LONGEST_WORD:
            raise EdgeSignError(f"The word is too long to draw. Give at most {LONGEST_WORD} letters.")
        if HANDSHAPES not in bundle.manifest.sha256:
            raise EdgeSignError(
                f"{bundle.name} is a classifier, with no handshapes to draw. Use `edge-sign run`."
            )
        self.keys: list[Key] = []
        for part in _words(self.word, signs):
            keys = list(_keys(part, 1 / pace, bounce))
            if self.keys:
                self.keys += [Key(_RISE, self.keys[-1].pose + _BELOW), Key(_PAUSE, keys[0].pose)]
            self.keys += keys
        self._wall = _wall()[:, ::-1].copy() if mirror else _wall()

    def __iter__(self) -> Iterator[Frame]:
        times = np.cumsum([key.span for key in self.keys])
        for index in range(int(times[-1] * self.rate)):
            seconds = index / self.rate
            step, part = divmod(float(np.interp(seconds, times, range(len(times)))), 1)
            before, after = self.keys[int(step) : int(step) + 2]
            part = (1 - math.cos(part * math.pi)) / 2 if after.eased else part
            pose = (before.pose + (after.pose - before.pose) * part) * _PALM
            centre = _WIDTH / 2 + 8 * math.sin(seconds * 1.7), _HEIGHT / 2 + 5 * math.sin(seconds * 2.3), 0
            yield Frame(draw_hand(self._wall, (pose + centre).astype(np.float32)), seconds)


def still_of(sign: Sign) -> Rgb:
    """One frame, as a clip would show it."""
    assert sign.shape is not None
    return draw_hand(_wall(), (sign.shape * _PALM + (_WIDTH / 2, _HEIGHT / 2, 0)).astype(np.float32))


def _keys(signs: list[Sign], period: float, bounce: bool) -> Iterator[Key]:
    """The hand rises, and spells one word."""
    move, hold, slid = _MOVING_SHARE * period, (1 - _MOVING_SHARE) * period, False
    for before, sign, after in zip([None, *signs], signs, [*signs[1:], None], strict=False):
        assert sign.shape is not None
        slid = sign is before and not (bounce or slid or sign.stroke)
        path = sign.path - sign.path.mean(axis=0)
        pose = sign.shape + path[0] + slid * _SLIDE
        if before is None:
            yield from (Key(0, pose + _BELOW), Key(_RISE, pose))
        elif sign is before and bounce:
            yield from (Key(move * 0.6, pose + _BOUNCE), Key(move * 0.6, pose))
        else:
            yield Key(move, pose)
        if sign.stroke:
            yield Key(hold / 3, pose)
            legs = np.linalg.norm(np.diff(path, axis=0), axis=1)
            for leg, point in zip(legs / legs.sum(), path[1:], strict=True):
                yield Key(_STROKE * leg, sign.shape + point, eased=False)
        stem = after and after.stroke and sign.text in after.stroke.stems
        yield Key(
            hold / 3 if sign.stroke else hold + _STEM * bool(stem), sign.shape + path[-1] + slid * _SLIDE
        )


def _words(text: str, signs: list[Sign]) -> list[list[Sign]]:
    """The signs that write each word. A sign for several letters, such as لا, comes before its parts."""
    rest = text.casefold().strip() or text
    words: list[list[Sign]] = [[]]
    while rest:
        if matches := [sign for sign in signs if rest.startswith(sign.text.casefold())]:
            words[-1].append(longest := max(matches, key=lambda sign: len(sign.text)))
            rest = rest[len(longest.text.casefold()) :]
        elif rest[0].isspace() and words[-1]:
            words.append([])
            rest = rest.lstrip()
        else:
            known = " ".join(sign.text for sign in signs)
            raise EdgeSignError(f"This model has no sign for {rest[0]!r}. It writes {known}.")
    return words


def _wall() -> Rgb:
    corners = np.array([[(92, 112, 136), (70, 88, 112)], [(58, 72, 94), (42, 54, 74)]], np.uint8)
    wall = cv2.resize(corners, (_WIDTH, _HEIGHT))
    cv2.putText(
        wall, "drawn hand", (_WIDTH - 130, 28), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (225, 232, 240), 1, cv2.LINE_AA
    )
    return np.asarray(wall)
