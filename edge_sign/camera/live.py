"""A camera or stream: always the newest frame, so that a slow reader never falls behind."""

import threading
import time
from collections.abc import Iterator

import cv2

from edge_sign.camera.frames import Frame, nominal_rate, to_rgb
from edge_sign.errors import EdgeSignError

PATIENCE = 5.0
"""Seconds without a frame before a source counts as gone."""


class Live:
    """Drains a capture on its own thread, and releases it when closed."""

    def __init__(self, capture: cv2.VideoCapture, name: str, patience: float = PATIENCE) -> None:
        self.rate = nominal_rate(capture)
        self._name, self._patience = name, patience
        self._newest: Frame | None = None
        self._ended = False
        self._change = threading.Condition()
        self._thread = threading.Thread(target=self._drain, args=(capture,), daemon=True)
        self._thread.start()

    def __iter__(self) -> Iterator[Frame]:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._newest or self._ended, self._patience)
                frame, self._newest = self._newest, None
            if frame is None:
                raise EdgeSignError(
                    f"{self._name} stopped giving frames. Check its connection and run again."
                )
            yield frame

    def close(self) -> None:
        self._ended = True
        self._thread.join(self._patience)

    def _drain(self, capture: cv2.VideoCapture) -> None:
        start = time.monotonic()
        try:
            while not self._ended and (result := capture.read())[0]:
                frame = Frame(to_rgb(result[1]), time.monotonic() - start)
                with self._change:
                    self._newest = frame
                    self._change.notify()
        finally:
            capture.release()
            with self._change:
                self._ended = True
                self._change.notify()
