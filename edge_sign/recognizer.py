"""Frames in, readings out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edge_sign.arrays import Heatmap, Rgb
from edge_sign.bundle import Bundle
from edge_sign.confirmer import Confirmer, Verdict
from edge_sign.errors import EdgeSignError
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign.hand.tracker import LOYALTY, Sighting, Tracker
from edge_sign.runner import Runner
from edge_sign.selection import choose, confirming
from edge_sign.sign.framing import frame_of, pixels_of
from edge_sign.sign.gradcam import heatmap_of
from edge_sign.sign.judge import Judge
from edge_sign.sign.network import UPRIGHT, Outputs, open_finder, open_network, softmax
from edge_sign.sign.reading import Reading

LONGEST_FRAME_SIDE = 32_766  # OpenCV's limit
_SURELY_A_SIGN = 0.9
_FRAMES_BETWEEN_GLANCES = 15  # at other hands, while the tracked one rests


class Recognizer:
    """Reads one hand's sign. It remembers where the hand was, so give each video its own.

    `model` is a starter's name or a bundle's folder. With `explain`, each reading has a heat map, if
    the model's head allows one. Without `runtime` and `precision`, the fastest sound file runs.

    >>> with Recognizer("asl", explain=True) as recognizer:  # doctest: +SKIP
    ...     reading = recognizer.read(frame)
    """

    def __init__(
        self,
        model: str | Path | Runner = "asl",
        *,
        explain: bool = False,
        threads: int = 1,
        runtime: str | None = None,
        precision: str | None = None,
    ) -> None:
        runner = (
            model if isinstance(model, Runner) else choose(Bundle.open(model), runtime, precision, threads)
        )
        self.runner, bundle = runner, runner.bundle
        self._manifest = manifest = bundle.manifest
        network = open_network(runner)
        self._classifier = None if manifest.reads == "tracked" else network
        finder = open_finder(runner) if self._classifier else network
        palms, second = PalmDetector(runner), confirming(runner)
        self._tracker: Tracker | None = Tracker(finder, palms, manifest.presence_threshold)
        self._confirmer = Confirmer(second, manifest, palms, explain) if second else None
        self._judge, self._resting = Judge(bundle, explain), 0

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's classes."""
        return self._manifest.labels

    @property
    def texts(self) -> tuple[str, ...]:
        """What each class writes."""
        return self._manifest.texts

    @property
    def explains(self) -> bool:
        """Whether its readings have heat maps."""
        return self._judge.gradcam is not None

    def read(self, frame: Rgb) -> Reading:
        """Read the next frame of a video, following the hand from the frame before.

        It stays with one hand. Only once that hand has gone, or has long shown no sign, is another read.
        """
        tracker = self._open_tracker()
        sighting = tracker.follow(_checked(frame))
        if not sighting:
            self._forget_pose()
            return Reading()
        reading = self._reading(frame, sighting)
        self._resting = 0 if reading.accepted or reading.likely else self._resting + 1
        due = self._resting >= LOYALTY and self._resting % _FRAMES_BETWEEN_GLANCES == 0
        if due and (other := tracker.find_other(frame)):
            second = self._confirmer.tracker.both_ways(frame, other.look.crop) if self._confirmer else None
            if (signed := self._reading(frame, other, second)).accepted:
                tracker.adopt(other)
                return signed
        return reading

    def read_still(self, picture: Rgb) -> Reading:
        """Read a picture by itself. It neither uses nor disturbs tracking."""
        tracker, picture = self._open_tracker(), _checked(picture)
        if self._confirmer:  # it must look anyway, and it places the crop better
            second = self._confirmer.tracker.find(picture)
            if not second:
                return Reading()
            reading = self._reading(picture, tracker.both_ways(picture, second.look.crop), second)
            return replace(reading, landmarks=second.look.landmarks)
        sighting = tracker.find(picture)
        # A whole-picture classifier answers as its original would, but is not accepted without a hand.
        return (
            self._reading(picture, sighting) if sighting or self._manifest.reads == "picture" else Reading()
        )

    def reset(self) -> None:
        """Forget the tracked hand, as before another video."""
        self._open_tracker().reset()
        self._forget_pose()

    def close(self) -> None:
        """Release the networks."""
        self._tracker = self._classifier = self._confirmer = None

    def __enter__(self) -> "Recognizer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_tracker(self) -> Tracker:
        if self._tracker is None:
            raise EdgeSignError("This Recognizer is closed. Make a new one.")
        return self._tracker

    def _forget_pose(self) -> None:
        self._resting = 0
        if self._confirmer:
            self._confirmer.reset()

    def _passes(self, frame: Rgb, sighting: Sighting | None) -> tuple[Crop, Sequence[Outputs]]:
        manifest = self._manifest
        if not self._classifier:
            assert sighting
            return sighting.look.crop, sighting.outputs
        crop = frame_of(manifest, frame, sighting.look.landmarks if sighting else None)
        pixels = pixels_of(manifest, frame, crop)
        passes = [self._classifier(pixels, UPRIGHT)]
        if manifest.mirrors:
            passes.append(self._classifier(np.asarray(cv2.flip(pixels, 1)), UPRIGHT).mirrored())
        return crop, passes

    def _reading(self, frame: Rgb, sighting: Sighting | None, second: Sighting | None = None) -> Reading:
        """`second` is the confirmer's own sighting. Without it, the confirmer follows the video."""
        manifest, confirmer, verdict = self._manifest, self._confirmer, None
        crop, passes = self._passes(frame, sighting)
        scores = self._judge.scores(passes)
        probabilities = softmax(scores)
        if confirmer and sighting:
            verdict = (
                confirmer.verdict(second.outputs)
                if second
                else confirmer.follow(frame, sighting, probabilities)
            )
            probabilities = confirmer.weigh(verdict, scores, probabilities) if verdict else probabilities
        a_sign = manifest.rejects and float(probabilities[-1]) < 1 - _SURELY_A_SIGN
        probabilities = probabilities[: len(manifest.labels)]
        best = int(probabilities.argmax())
        confidence = float(probabilities[best])
        overruled = best != scores[: len(manifest.labels)].argmax()  # by a verdict that may be frames old
        return Reading(
            label=manifest.labels[best],
            text=manifest.texts[best],
            confidence=confidence,
            accepted=sighting is not None and confidence >= manifest.accept_threshold,
            crop=crop,
            heatmap=self._heatmap(passes, verdict, best) if self.explains else None,
            landmarks=sighting.look.landmarks if sighting else None,
            probabilities=probabilities,
            likely=a_sign and not overruled and confidence >= manifest.accept_threshold / 2,
        )

    def _heatmap(self, passes: Sequence[Outputs], verdict: Verdict | None, index: int) -> Heatmap:
        evidence = self._judge.evidence(passes, index)
        return heatmap_of(self._confirmer.evidence(verdict, evidence, index) if self._confirmer else evidence)


def _checked(frame: Rgb) -> Rgb:
    if not isinstance(frame, np.ndarray):
        raise EdgeSignError(f"A frame must be a NumPy array, not {type(frame).__name__}. See read_picture.")
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise EdgeSignError(
            f"A frame must be uint8 RGB, (height, width, 3), not {frame.dtype} {frame.shape}."
        )
    if max(frame.shape) > LONGEST_FRAME_SIDE:
        raise EdgeSignError(f"A frame may be {LONGEST_FRAME_SIDE} pixels long at most. Reduce it first.")
    return frame
