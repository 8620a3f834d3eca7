"""A video file: every frame, upright, with the file's own timestamps."""

from collections.abc import Iterator

import cv2

from edge_sign.camera.frames import Frame, nominal_rate, to_rgb
from edge_sign.errors import EdgeSignError

SUFFIXES = {".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm"}
_SLACK = 0.5  # seconds by which a container's stated length may exceed its video


class Video:
    """`location` is where `capture` was opened, and `name` is how messages call it."""

    def __init__(self, capture: cv2.VideoCapture, location: str, name: str) -> None:
        self._capture, self._location, self._name = capture, location, name
        self.rate = nominal_rate(capture)

    def __iter__(self) -> Iterator[Frame]:
        capture, count, seconds = self._capture, 0, -1.0
        while (result := capture.read())[0]:
            count += 1
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamp if stamp > seconds else seconds + 1 / self.rate  # raw streams carry no times
            yield Frame(to_rgb(result[1]), seconds)
        if count == 0 or self._cut_short(seconds):
            raise EdgeSignError(f"{self._name} is truncated or damaged after {count} frames. Copy it again.")

    def _cut_short(self, seconds: float) -> bool:
        promised, rate = (self._capture.get(key) for key in (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS))
        if promised <= (seconds + _SLACK) * rate + 1:
            return False
        # A clip trimmed on a phone also ends early, but it still holds every packet that it promises.
        packets = cv2.VideoCapture(self._location, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
        return sum(1 for _ in iter(packets.grab, False)) < promised
