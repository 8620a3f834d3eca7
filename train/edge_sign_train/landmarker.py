"""Labels training pictures with landmarks, by MediaPipe's full landmark network."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from edge_sign.arrays import Landmarks, Rgb
from edge_sign.hand import pretrained
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.runtimes.litert import LiteRt

_SIZE = 224
_UNDER_FINGERTIPS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # what MediaPipe places its crop by
_ANOTHER_HAND = 0.15  # crop sides between two sets of landmarks, on average
_SKIN = np.diag([1.15, 0.88, 0.74])


def is_grey(picture: Rgb) -> bool:
    """Whether a picture has no colour."""
    return bool(np.ptp(picture[::4, ::4], axis=2).mean() < 1)


def _gap(these: Landmarks, those: Landmarks) -> float:
    return float(np.abs(these - those)[:, :2].mean() / Crop.around(these).side)


class Landmarker:
    """Slow and careful: several passes a picture, the last two mirrored and averaged."""

    def __init__(self) -> None:
        self._palms = PalmDetector()
        self._model = LiteRt(pretrained.fetch("hand_landmark_full.tflite"))

    def __call__(self, picture: Rgb) -> list[Landmarks]:
        """The landmarks of the clearest hand, in pixels, and then of any second that was detected with it."""
        grey = is_grey(picture)
        if grey:  # the networks find few hands without a skin tone
            picture = np.asarray(cv2.transform(picture, _SKIN), np.uint8)
        hands: list[Landmarks] = []
        for guesses in self._guesses(picture, grey):
            for crop in guesses:
                landmarks = self._confirmed(picture, crop) if len(hands) < 2 else None
                if landmarks is not None and all(_gap(landmarks, hand) > _ANOTHER_HAND for hand in hands):
                    hands.append(landmarks)
            if hands:
                break
        return hands

    def _confirmed(self, picture: Rgb, crop: Crop) -> Landmarks | None:
        presence, landmarks = self._look(picture, crop)
        if presence < 0.1:
            return None
        presence, landmarks = self._look(picture, self._recentred(landmarks))
        if presence < 0.5:
            return None
        presence, mirrored = self._look(picture, self._recentred(landmarks), mirror=True)
        return (landmarks + mirrored) / 2 if presence >= 0.5 and _gap(landmarks, mirrored) < 0.06 else None

    def _guesses(self, picture: Rgb, grey: bool) -> Iterator[Iterable[Crop]]:
        if not grey or max(picture.shape) > 128:  # a grey thumbnail rarely shows the detector a palm
            yield self._palms.find(picture, Crop.whole(picture))
            yield self._palms.find(picture, Crop.whole(picture, 1.8))
        for turn in (0, np.pi / 2, -np.pi / 2):
            yield [Crop.whole(picture, 1.25).moved(turn=turn)]

    @staticmethod
    def _recentred(landmarks: Landmarks) -> Crop:
        angle = Crop.around(landmarks).angle
        return Crop.enclosing(landmarks[_UNDER_FINGERTIPS], angle, 1).moved(down=-0.1, zoom=2)

    def _look(self, picture: Rgb, crop: Crop, mirror: bool = False) -> tuple[float, Landmarks]:
        pixels = crop.cut(picture, _SIZE)
        points, presence, _, _ = self._model((pixels[:, ::-1] if mirror else pixels) * np.float32(1 / 255))
        points = points.reshape(21, 3) / _SIZE
        if mirror:
            points[:, 0] = 1 - points[:, 0]
        return float(presence[0]), crop.place(points)
