"""Finds a hand, follows it by the sign network's own landmarks, and notices when it is gone.

Every sign is read from at least two passes, one of them mirrored, so that left and right hands read
alike. In a video that costs nothing: frames are mirrored in turn, and a held pose pools its last few.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edge_sign.arrays import Landmarks, Rgb
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.sign.network import Network, Outputs

LOYALTY = 90
"""Frames for which other hands are ignored, after the followed one has gone or has stopped signing."""
_SMALLEST_CROP = 20  # pixels; no sign can be read from fewer
_MOST_PASSES = 4
_WORTH_A_SECOND_LOOK = 0.1  # presence, in a crop that is only a guess
_SURE = 0.9  # presence needed of a new hand
_POOLED_PASSES = 6  # more steadies the reading a little further, but lags at a low frame rate
_SAME_POSE = 0.03  # crop sides between two passes' landmarks, on average
# Each search is a margin, and whether it is coarse. Without a border, a hand that fills the frame is missed.
_THOROUGH = (1.0, False), (1.8, False)
_QUICK = (1.0, True), (1.0, False), (1.8, True)


@dataclass(frozen=True, slots=True)
class Look:
    """One pass of the network. Its outputs are as for the crop unmirrored."""

    crop: Crop
    mirrored: bool
    outputs: Outputs
    landmarks: Landmarks
    """In frame pixels."""
    next_crop: Crop

    def settled(self) -> bool:
        """Whether the crop sat on the hand about as well as those that the sign head was trained on."""
        seen, wanted = self.crop, self.next_crop
        shift = abs(complex(seen.x - wanted.x, seen.y - wanted.y)) / wanted.side
        alignment = math.cos(seen.angle - wanted.angle)
        return shift < 0.08 and 0.87 < seen.side / wanted.side < 1.18 and alignment > 0.96

    def same_pose(self, other: "Look") -> bool:
        """Wherever in the frame the hand has moved to."""
        here, there = self.next_crop, other.next_crop
        gaps = self.landmarks - other.landmarks - (here.x - there.x, here.y - there.y, 0)
        return float(np.abs(gaps).sum()) < _SAME_POSE * here.side * gaps.size


@dataclass(frozen=True, slots=True)
class Sighting:
    """Passes over one pose. The newest comes last."""

    looks: tuple[Look, ...]

    @property
    def look(self) -> Look:
        return self.looks[-1]

    @property
    def outputs(self) -> list[Outputs]:
        return [look.outputs for look in self.looks]

    def extended(self, look: Look) -> "Sighting | None":
        """With the next frame's pass, if the pose is the same. A pose that creeps leaves its past behind."""
        if look.same_pose(self.looks[0]):
            return Sighting((*self.looks[1 - _POOLED_PASSES :], look))
        return Sighting((self.look, look)) if look.same_pose(self.look) else None


class Tracker:
    """Runs the network once a frame while a hand moves smoothly, and again when it has jumped or changed."""

    def __init__(self, network: Network, palms: PalmDetector, presence_threshold: float) -> None:
        self._network, self._palms, self._threshold = network, palms, presence_threshold
        self.reset()

    def reset(self) -> None:
        self._last: Sighting | None = None
        self._frame: Rgb = np.empty((0, 0, 3), np.uint8)  # the last that showed the hand
        self._missed = LOYALTY
        self._bystanders: list[Crop] = []

    def follow(self, frame: Rgb) -> Sighting | None:
        """The hand in the next frame of a video."""
        sighting, last = None, self._last
        if last and (frame.shape != self._frame.shape or self._missed >= LOYALTY):
            self.reset()
        elif last and not self._missed:
            first = self.look(frame, last.look.next_crop, not last.look.mirrored)
            if look := self._settle(frame, first):
                sighting = (last.extended(look) if look is first else None) or self._paired(frame, look)
        sighting = sighting or next(
            (each for each in self._hands(frame, quick=True) if not self._bystander(frame, each)), None
        )
        self._missed += 1
        if sighting:
            self.adopt(sighting)
            self._frame = frame
        return sighting

    def adopt(self, sighting: Sighting) -> None:
        """Follow this hand from now on."""
        self._last, self._missed, self._bystanders = sighting, 0, []

    def find(self, frame: Rgb) -> Sighting | None:
        """The hand in a picture, with no help from earlier frames."""
        return next(self._hands(frame), None)

    def find_other(self, frame: Rgb) -> Sighting | None:
        """A hand besides the one that is being followed."""
        assert self._last
        own = self._last.look.next_crop
        return next((each for each in self._hands(frame) if not each.look.next_crop.covers(own)), None)

    def look(self, frame: Rgb, crop: Crop, mirrored: bool = False) -> Look:
        """One pass over a crop."""
        outputs = self._network(
            crop.cut(frame, self._network.size, mirrored=mirrored), crop.direction(mirrored)
        )
        outputs = outputs.mirrored() if mirrored else outputs
        landmarks = crop.place(outputs.landmarks)
        return Look(crop, mirrored, outputs, landmarks, Crop.around(landmarks))

    def both_ways(self, frame: Rgb, crop: Crop) -> Sighting:
        """A crop as it is, and mirrored."""
        return self._paired(frame, self.look(frame, crop))

    def _bystander(self, frame: Rgb, sighting: Sighting) -> bool:
        """Whether this hand was in view beside the one that has been lost, and so cannot be it."""
        crop = sighting.look.next_crop
        if self._last is None or crop.covers(self._last.look.next_crop):
            return False
        others = [each for each in self._bystanders if not crop.covers(each)]
        if len(others) == len(self._bystanders):
            if np.may_share_memory(frame, self._frame):  # the caller has written over the earlier frame
                return False
            earlier = self._settle(self._frame, self.look(self._frame, crop))
            if (
                not earlier
                or earlier.outputs.presence < _SURE
                or earlier.next_crop.covers(self._last.look.next_crop)
            ):
                return False
        self._bystanders = [*others, crop]
        return True

    def _hands(self, frame: Rgb, quick: bool = False) -> Iterator[Sighting]:
        for guess in self._guesses(frame, quick):
            first = self.look(frame, guess)
            if first.outputs.presence < _WORTH_A_SECOND_LOOK:
                continue
            if look := self._settle(frame, self.look(frame, first.next_crop)):
                sighting = self._paired(frame, look)
                if sum(each.presence for each in sighting.outputs) / 2 >= max(_SURE, self._threshold):
                    yield sighting

    def _guesses(self, frame: Rgb, quick: bool) -> Iterator[Crop]:
        """Crops to try, likeliest first."""
        for margin, coarse in _QUICK if quick and self._palms.has_coarse else _THOROUGH:
            yield from self._palms.find(frame, Crop.whole(frame, margin), coarse)
        yield Crop.whole(frame, 1.2)  # a tight picture may show no palm at all

    def _settle(self, frame: Rgb, look: Look) -> Look | None:
        for _ in range(_MOST_PASSES - 1):
            if look.outputs.presence < self._threshold or look.settled():
                break
            look = self.look(frame, look.next_crop, look.mirrored)
        crop, (height, width) = look.next_crop, frame.shape[:2]
        in_view = 0 <= crop.x < width and 0 <= crop.y < height and crop.side >= _SMALLEST_CROP
        return look if in_view and look.outputs.presence >= self._threshold else None

    def _paired(self, frame: Rgb, look: Look) -> Sighting:
        return Sighting((self.look(frame, look.crop, not look.mirrored), look))
