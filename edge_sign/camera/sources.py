"""Opens whatever `--source` names."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2

from edge_sign.camera.frames import Source, quieten_opencv
from edge_sign.camera.live import PATIENCE, Live
from edge_sign.camera.pictures import SUFFIXES
from edge_sign.camera.video import Video
from edge_sign.errors import EdgeSignError

_MILLISECONDS = int(PATIENCE * 1000)
_TIMEOUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _MILLISECONDS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _MILLISECONDS]


@contextmanager
def open_source(source: int | str | Path) -> Iterator[Source]:
    """Open a camera by number or device, a stream by URL, or a video file.

    >>> with open_source(0) as frames:  # doctest: +SKIP
    ...     for frame in frames:
    ...         print(frame.seconds, frame.pixels.shape)
    """
    quieten_opencv()
    location = str(source)
    if re.fullmatch(r"[0-9]{1,4}|/dev/(video|v4l/).+", location):
        name, capture, live = f"Camera {location}", _camera(location), True
    elif re.match(r"\w{2,}://", location):
        name = re.sub(r"(?<=://).*@|\?.*", "", location)  # passwords and tokens stay out of messages
        capture = _stream(location, name)
        live = capture.get(cv2.CAP_PROP_FRAME_COUNT) <= 0  # a file on a web server has a length
    else:
        name, location = location, str(Path(location).absolute())  # FFmpeg takes `a:b.mp4` for a protocol
        capture, live = _file(Path(location), name), False
    if live:
        with closing(Live(capture, name)) as frames:
            yield frames
    else:
        try:
            yield Video(capture, location, name)
        finally:
            capture.release()


def _camera(location: str) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(int(location) if location.isdigit() else location)
    if not capture.isOpened():
        raise EdgeSignError(
            f"Camera {location} is missing, busy or not permitted. Plug it in, or choose another --source."
        )
    return capture


def _stream(url: str, name: str) -> cv2.VideoCapture:
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, _TIMEOUTS)
    if not capture.isOpened():
        raise EdgeSignError(f"{name} gave no video. Check the address, and that the stream is running.")
    return capture


def _file(path: Path, name: str) -> cv2.VideoCapture:
    if not path.exists():
        raise EdgeSignError(f"{name} does not exist. Give a video file, a camera's number or a stream's URL.")
    if path.is_dir() or path.suffix.lower() in SUFFIXES:
        raise EdgeSignError(f"{name} is not a video. For pictures and folders, use `edge-sign predict`.")
    capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    if not capture.isOpened():
        cause = "is truncated, damaged or not a video" if path.stat().st_size else "is empty"
        raise EdgeSignError(f"{name} {cause}. Copy it again, or save it as MP4.")
    return capture
