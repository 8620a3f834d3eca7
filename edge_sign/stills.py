"""Reads picture files and folders, going on past those that are bad."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from edge_sign.camera.pictures import find_pictures, read_picture
from edge_sign.errors import EdgeSignError
from edge_sign.recognizer import Recognizer
from edge_sign.sign.reading import Reading


def read_stills(
    paths: str | Path | Iterable[str | Path], recognizer: Recognizer
) -> Iterator[tuple[Path, Reading | EdgeSignError]]:
    """Yield each picture with its reading, or with the reason that it could not be read."""
    for given in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        pictures = find_pictures(given) if given.is_dir() else [given]
        if not pictures:
            yield given, EdgeSignError(f"{given} holds no pictures. Give pictures, or a folder of them.")
        for path in pictures:
            try:
                yield path, recognizer.read_still(read_picture(path))
            except EdgeSignError as error:
                yield path, error
