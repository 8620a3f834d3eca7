"""A drawn hand that spells a word, as a source of frames."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edge_sign.arrays import Landmarks, Rgb
from edge_sign.bundle import HANDSHAPES, Bundle
from edge_sign.camera.frames import Frame
from edge_sign.drawn.hand import draw_hand, palm_size
from edge_sign.errors import EdgeSignError

LONGEST_WORD = 40
_WORDS = ("WORLD", "سلام")
_WIDTH, _HEIGHT = 640, 480
_PALM = 112  # pixels
_HOLD, _MOVE, _AWAY = 1.0, 0.3, 0.6  # seconds


class DrawnClip:
    """Spells `word` in the bundle's own handshapes. By default it picks a word that the alphabet has."""

    def __init__(self, bundle: Bundle, word: str | None = None, rate: float = 20) -> None:
        texts = bundle.manifest.texts
        spellable = (each for each in _WORDS if set(each) <= set(texts))
        self.word = word or next(spellable, "".join(texts[:4]))
        self.rate = rate
        if len(self.word) > LONGEST_WORD:
            raise EdgeSignError(f"The word is too long to draw. Give at most {LONGEST_WORD} letters.")
        if HANDSHAPES not in bundle.manifest.sha256:
            raise EdgeSignError(
                f"{bundle.name} is an imported classifier, with no handshapes to draw. Use `edge-sign run`."
            )
        shapes = np.load(bundle.file(HANDSHAPES), allow_pickle=False)
        self._poses = [_on_stage(shapes[index]) for index in _signs(self.word, texts)]
        self._wall = _wall()

    def __iter__(self) -> Iterator[Frame]:
        times, poses = self._timeline()
        for index in range(int(times[-1] * self.rate)):
            seconds = index / self.rate
            step, part = divmod(float(np.interp(seconds, times, range(len(times)))), 1)
            before, after = poses[int(step)], poses[int(step) + 1]
            pose = before + (after - before) * (1 - math.cos(part * math.pi)) / 2
            sway = np.array([8 * math.sin(seconds * 1.7), 5 * math.sin(seconds * 2.3), 0], np.float32)
            yield Frame(draw_hand(self._wall, (pose + sway).astype(np.float32)), seconds)

    def _timeline(self) -> tuple[list[float], list[Landmarks]]:
        """Key poses and their times. The hand rises at the start, and drops between doubled letters."""
        below = np.array([0, _HEIGHT, 0], np.float32)
        keys = [(0.0, self._poses[0] + below)]
        for pose in self._poses:
            if np.array_equal(pose, keys[-1][1]):
                keys += [(_MOVE, pose + below), (_AWAY, pose + below)]
            keys += [(_MOVE, pose), (_HOLD, pose)]
        return np.cumsum([span for span, _ in keys]).tolist(), [pose for _, pose in keys]


def _signs(word: str, texts: tuple[str, ...]) -> Iterator[int]:
    """The classes that write a word. A sign for several letters, such as لا, comes before its parts."""
    rest, folded = word.casefold(), [text.casefold() for text in texts]
    while rest:
        matches = [text for text in folded if text and rest.startswith(text)]
        if not matches:
            raise EdgeSignError(f"This model has no sign for {rest[0]!r}. It writes {' '.join(texts)}.")
        longest = max(matches, key=len)
        yield folded.index(longest)
        rest = rest[len(longest) :]


def _on_stage(shape: Landmarks) -> Landmarks:
    return shape * (_PALM / palm_size(shape)) + np.array([_WIDTH / 2, _HEIGHT * 0.5, 0], np.float32)


def _wall() -> Rgb:
    corners = np.array([[(92, 112, 136), (70, 88, 112)], [(58, 72, 94), (42, 54, 74)]], np.uint8)
    wall = cv2.resize(corners, (_WIDTH, _HEIGHT))
    cv2.putText(wall, "drawn hand", (14, 28), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (225, 232, 240), 1, cv2.LINE_AA)
    return np.asarray(wall)
