"""Saves annotated frames as a video that plays at the speed it happened."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from edge_sign.arrays import Rgb
from edge_sign.camera.frames import quieten_opencv
from edge_sign.errors import EdgeSignError
from edge_sign.staging import staged
from edge_sign.stderr import silenced

_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".webm": "VP80"}


class Recording:
    """A video of constant rate. Frames are repeated or dropped to fit their timestamps."""

    def __init__(self, path: Path, rate: float) -> None:
        self._path, self._rate = path, rate
        self._writer = cv2.VideoWriter()
        self._size, self._start = (0, 0), 0.0
        self.count = 0

    def add(self, pixels: Rgb, seconds: float) -> None:
        if not self.count:
            self._size, self._start = (pixels.shape[1], pixels.shape[0]), seconds
            codec = cv2.VideoWriter.fourcc(*_CODECS[self._path.suffix.lower()])
            with silenced():
                if not self._writer.open(str(self._path), cv2.CAP_FFMPEG, codec, self._rate, self._size):
                    raise EdgeSignError(f"Frames of size {self._size} cannot be saved this way. Try .avi.")
        bgr = cv2.cvtColor(cv2.resize(pixels, self._size), cv2.COLOR_RGB2BGR)  # a stream may change size
        while self.count <= round((seconds - self._start) * self._rate):
            self.count += 1
            self._writer.write(bgr)

    def finish(self) -> bool:
        """Close the file, and say whether every frame reached it: OpenCV does not report a full disk."""
        self._writer.release()
        return cv2.VideoCapture(str(self._path)).get(cv2.CAP_PROP_FRAME_COUNT) >= self.count - 1


@contextmanager
def record(path: Path, rate: float) -> Iterator[Recording]:
    """Record to `path`. What was recorded is kept even if the block fails, as when a camera is unplugged."""
    if path.suffix.lower() not in _CODECS or path.is_dir():
        raise EdgeSignError(f"{path} is not a video's name. Give a file ending in {', '.join(_CODECS)}.")
    quieten_opencv()
    failure = None
    with staged(path) as draft:
        recording = Recording(draft, rate)
        try:
            yield recording
        except BaseException as error:
            if not recording.count:
                raise
            failure = error
        if not recording.finish():
            raise EdgeSignError(f"{path} could not be written whole. Check that the disk has room.")
    if failure:
        raise failure
