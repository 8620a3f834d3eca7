"""Frames in, readings out."""

from functools import reduce
from pathlib import Path

import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.bundle import HEAD, Bundle
from edge_sign.errors import EdgeSignError
from edge_sign.hand.palms import PalmDetector
from edge_sign.hand.tracker import Sighting, Tracker
from edge_sign.runner import Runner
from edge_sign.selection import choose
from edge_sign.sign.framing import frame_of, pixels_of
from edge_sign.sign.gradcam import GradCam
from edge_sign.sign.network import UPRIGHT, open_finder, open_network, softmax
from edge_sign.sign.reading import Reading

LONGEST_FRAME_SIDE = 32_766  # OpenCV's limit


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
        self._tracker: Tracker | None = Tracker(finder, PalmDetector(runner), manifest.presence_threshold)
        self._gradcam = GradCam.load(bundle.file(HEAD)) if explain and HEAD in manifest.sha256 else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's classes."""
        return self._manifest.labels

    def read(self, frame: Rgb) -> Reading:
        """Read the next frame of a video, following the hand from the frame before."""
        sighting = self._open_tracker().follow(_checked(frame))
        return self._reading(frame, sighting) if sighting else Reading()

    def read_still(self, picture: Rgb) -> Reading:
        """Read a picture by itself. It neither uses nor disturbs tracking."""
        sighting = self._open_tracker().find(_checked(picture))
        # A whole-picture classifier answers as its original would, but is not accepted without a hand.
        return (
            self._reading(picture, sighting) if sighting or self._manifest.reads == "picture" else Reading()
        )

    def reset(self) -> None:
        """Forget the tracked hand, as before another video."""
        self._open_tracker().reset()

    def close(self) -> None:
        """Release the networks."""
        self._tracker = self._classifier = None

    def __enter__(self) -> "Recognizer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_tracker(self) -> Tracker:
        if self._tracker is None:
            raise EdgeSignError("This Recognizer is closed. Make a new one.")
        return self._tracker

    def _reading(self, frame: Rgb, sighting: Sighting | None) -> Reading:
        manifest, landmarks = self._manifest, sighting.look.landmarks if sighting else None
        if self._classifier:
            crop = frame_of(manifest, frame, landmarks)
            passes = [self._classifier(pixels_of(manifest, frame, crop), UPRIGHT)]
        else:
            assert sighting
            crop, passes = sighting.look.crop, sighting.outputs
        probabilities = softmax(
            reduce(np.add, (each.logits for each in passes)), manifest.temperature * len(passes)
        )
        best = int(probabilities.argmax())
        confidence = float(probabilities[best])
        return Reading(
            label=manifest.labels[best],
            text=manifest.texts[best],
            confidence=confidence,
            accepted=sighting is not None and confidence >= manifest.accept_threshold,
            crop=crop,
            heatmap=self._gradcam.heatmap(passes, best) if self._gradcam else None,
            landmarks=landmarks,
            probabilities=probabilities,
        )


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
