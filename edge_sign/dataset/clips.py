"""Takes examples from a short video of one sign."""

from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

import cv2
import numpy as np

from edge_sign.camera.encoding import as_jpeg
from edge_sign.camera.pictures import LONGEST_SIDE
from edge_sign.camera.sources import open_source
from edge_sign.dataset.example import Example, Fault
from edge_sign.errors import EdgeSignError

LONGEST_SECONDS = 120
_RATE = 5  # frames kept of each second; closer ones add nothing


def frames_of(clip: Example, scratch: Path) -> list[Example | Fault]:
    """They are files in `scratch`. A video that is damaged or too long gives none."""
    folder, frames = Path(mkdtemp(dir=scratch)), list[Example | Fault]()
    location, due = clip.path.absolute(), 0.0
    try:
        with open_source(location) as source:
            for frame in source:
                if frame.seconds > LONGEST_SECONDS:
                    raise EdgeSignError(f"{clip.name} is over two minutes long. Cut it to its sign.")
                if frame.seconds >= due:
                    due = frame.seconds + 0.99 / _RATE
                    scale = min(1, LONGEST_SIDE / max(frame.pixels.shape))
                    pixels = cv2.resize(frame.pixels, None, None, scale, scale, cv2.INTER_AREA)
                    (path := folder / f"{len(frames)}.jpg").write_bytes(as_jpeg(np.asarray(pixels)))
                    name = f"{clip.name}#{frame.seconds:.1f}s"
                    frames.append(replace(clip, path=path, name=name, origin=clip.name))
    except EdgeSignError as error:
        return [Fault(clip.name, str(error).replace(str(location), clip.name))]
    return frames
