"""Finds a hand, follows it by the sign network's own landmarks, and notices when it is gone."""

from collections.abc import Iterator
from dataclasses import dataclass

from edge_sign.arrays import Landmarks, Rgb
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.sign.network import Outputs, SignNetwork

_SMALLEST_CROP = 20  # pixels; no sign can be read from fewer
_MOST_PASSES = 4
_WORTH_A_SECOND_LOOK = 0.1  # presence, in a crop that is only a guess
_SURE = 0.9  # presence needed where no palm was seen


@dataclass(frozen=True, slots=True)
class Sighting:
    """A hand as the network saw it in one crop."""

    crop: Crop
    outputs: Outputs
    landmarks: Landmarks
    """In frame pixels."""
    next_crop: Crop

    def settled(self) -> bool:
        """Whether the crop sat on the hand about as well as those that the sign head was trained on."""
        seen, wanted = self.crop, self.next_crop
        shift = abs(complex(seen.x - wanted.x, seen.y - wanted.y)) / wanted.side
        alignment = float(seen.direction() @ wanted.direction())
        return shift < 0.08 and 0.87 < seen.side / wanted.side < 1.18 and alignment > 0.96


class Tracker:
    """Runs the network once a frame while a hand moves smoothly, and again when it has jumped."""

    def __init__(self, network: SignNetwork, presence_threshold: float, threads: int = 1) -> None:
        self._network, self._threshold = network, presence_threshold
        self._palms = PalmDetector(threads)
        self._crop: Crop | None = None
        self._shape: tuple[int, ...] = ()

    def reset(self) -> None:
        self._crop = None

    def follow(self, frame: Rgb) -> Sighting | None:
        """The hand in the next frame of a video."""
        sighting = None
        if self._crop and frame.shape == self._shape:
            sighting = self._settle(frame, self._look(frame, self._crop))
        sighting = sighting or self.find(frame)
        self._crop, self._shape = sighting.next_crop if sighting else None, frame.shape
        return sighting

    def find(self, frame: Rgb) -> Sighting | None:
        """The hand in a picture, with no help from earlier frames."""
        for guess, needed in self._guesses(frame):
            first = self._look(frame, guess)
            if first.outputs.presence >= _WORTH_A_SECOND_LOOK:
                sighting = self._settle(frame, self._look(frame, first.next_crop))
                if sighting and sighting.outputs.presence >= needed:
                    return sighting
        return None

    def _guesses(self, frame: Rgb) -> Iterator[tuple[Crop, float]]:
        """Crops to try, likeliest first, each with the presence that would confirm it."""
        for margin in (1.0, 1.8):  # the detector misses a hand that fills the frame, unless it has a border
            for crop in self._palms.find(frame, Crop.whole(frame, margin)):
                yield crop, self._threshold
        yield Crop.whole(frame, 1.2), max(_SURE, self._threshold)  # a tight picture may show no palm at all

    def _settle(self, frame: Rgb, sighting: Sighting) -> Sighting | None:
        for _ in range(_MOST_PASSES - 1):
            if sighting.outputs.presence < self._threshold or sighting.settled():
                break
            sighting = self._look(frame, sighting.next_crop)
        crop, (height, width) = sighting.next_crop, frame.shape[:2]
        in_view = 0 <= crop.x < width and 0 <= crop.y < height and crop.side >= _SMALLEST_CROP
        return sighting if in_view and sighting.outputs.presence >= self._threshold else None

    def _look(self, frame: Rgb, crop: Crop) -> Sighting:
        outputs = self._network(crop.cut(frame, self._network.size), crop.direction())
        landmarks = crop.place(outputs.landmarks)
        return Sighting(crop, outputs, landmarks, Crop.around(landmarks))
