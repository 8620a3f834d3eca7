"""Frames in, readings out."""

from pathlib import Path

import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.bundle import HEAD, Bundle
from edge_sign.errors import EdgeSignError
from edge_sign.hand.tracker import Sighting, Tracker
from edge_sign.sign.gradcam import GradCam
from edge_sign.sign.network import SignNetwork, softmax
from edge_sign.sign.reading import Reading

LONGEST_FRAME_SIDE = 32_766  # OpenCV's limit


class Recognizer:
    """Reads one hand's sign. It remembers where the hand was, so give each video its own.

    `model` is a starter's name or a bundle's folder. With `explain`, each reading has a heat map.

    >>> with Recognizer("asl", explain=True) as recognizer:  # doctest: +SKIP
    ...     reading = recognizer.read(frame)
    """

    def __init__(self, model: str | Path = "asl", *, explain: bool = False, threads: int = 1) -> None:
        if threads < 1:
            raise EdgeSignError(f"threads is {threads}. Give 1 or more.")
        bundle = Bundle.open(model)
        self._manifest = manifest = bundle.manifest
        network = SignNetwork(bundle, threads)
        self._tracker: Tracker | None = Tracker(network, manifest.presence_threshold, threads)
        self._gradcam = GradCam.load(bundle.file(HEAD)) if explain else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's classes."""
        return self._manifest.labels

    def read(self, frame: Rgb) -> Reading:
        """Read the next frame of a video, following the hand from the frame before."""
        return self._reading(self._open_tracker().follow(_checked(frame)))

    def read_still(self, picture: Rgb) -> Reading:
        """Read a picture by itself. It neither uses nor disturbs tracking."""
        return self._reading(self._open_tracker().find(_checked(picture)))

    def reset(self) -> None:
        """Forget the tracked hand, as before another video."""
        self._open_tracker().reset()

    def close(self) -> None:
        """Release the networks."""
        self._tracker = None

    def __enter__(self) -> "Recognizer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_tracker(self) -> Tracker:
        if self._tracker is None:
            raise EdgeSignError("This Recognizer is closed. Make a new one.")
        return self._tracker

    def _reading(self, sighting: Sighting | None) -> Reading:
        if sighting is None:
            return Reading()
        manifest = self._manifest
        probabilities = softmax(sighting.outputs.logits, manifest.temperature)
        best = int(probabilities.argmax())
        confidence = float(probabilities[best])
        return Reading(
            label=manifest.labels[best],
            text=manifest.texts[best],
            confidence=confidence,
            accepted=confidence >= manifest.accept_threshold,
            crop=sighting.crop,
            heatmap=self._gradcam.heatmap(sighting.outputs, best) if self._gradcam else None,
            landmarks=sighting.landmarks,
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
