"""The whole path: frames in, letters out, and a recording if one is asked for."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from edge_sign.camera.frames import Source
from edge_sign.recognizer import Recognizer
from edge_sign.screen.overlay import annotate
from edge_sign.screen.recording import record
from edge_sign.text.speller import Speller


@dataclass(frozen=True, slots=True)
class Letter:
    """A letter as it is written. `text` is all that has been written, this letter included."""

    letter: str
    label: str | None
    confidence: float
    seconds: float
    text: str


def transcribe(frames: Source, recognizer: Recognizer, save: Path | None = None) -> Iterator[Letter]:
    """Yield each letter as it is written. With `save`, also record the annotated frames there.

    >>> with open_source("name.mp4") as frames, Recognizer("asl") as recognizer:  # doctest: +SKIP
    ...     print("".join(written.letter for written in transcribe(frames, recognizer)))
    """
    speller = Speller()
    recognizer.reset()
    with ExitStack() as stack:
        recording = stack.enter_context(record(Path(save), frames.rate)) if save else None
        for frame in frames:
            reading = recognizer.read(frame.pixels)
            letter = speller.update(reading, frame.seconds)
            if recording:
                recording.add(annotate(frame.pixels, reading, speller.text), frame.seconds)
            if letter:
                yield Letter(letter, reading.label, reading.confidence, frame.seconds, speller.text)
