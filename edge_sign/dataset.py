"""Reads a folder or zip of labelled pictures: `<class>/` or `<signer>/<class>/`."""

import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.arrays import Rgb
from edge_sign.camera.pictures import find_pictures, read_picture
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note

MOST_ZIP_BYTES = 20 * 10**9
MOST_ZIP_FILES = 2_000_000
_LAYOUTS = "Arrange the pictures as <class>/picture or as <signer>/<class>/picture."
_SPLITS = {"train", "training", "valid", "validation", "val", "test", "testing"}


@dataclass(frozen=True, slots=True)
class Example:
    """One picture. `name` is its path inside the dataset."""

    path: Path
    name: str
    label: str = ""
    signer: str | None = None


@contextmanager
def open_pictures(source: Path) -> Iterator[list[Example]]:
    """Yield the pictures of a folder or zip in any layout, unlabelled."""
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        if not source.exists():
            raise EdgeSignError(f"{source} does not exist. Give a folder or a zip of pictures.")
        folder = source if source.is_dir() else _unpack(source, Path(scratch))
        paths = find_pictures(folder)
        if not paths:
            raise EdgeSignError(f"{source} holds no pictures. Give a folder or a zip of pictures.")
        yield [Example(path, path.relative_to(folder).as_posix()) for path in paths]


@contextmanager
def open_dataset(source: Path) -> Iterator[list[Example]]:
    """Yield a dataset's examples in natural order. A zip's files last until the block ends."""
    with open_pictures(source) as pictures:
        by_depth = {picture.name.count("/"): picture.name for picture in pictures}
        if len(by_depth) > 1:
            shallow, deep = by_depth[min(by_depth)], by_depth[max(by_depth)]
            raise EdgeSignError(f"{source} mixes layouts: it has {shallow} and {deep}. {_LAYOUTS}")
        folders = [unicodedata.normalize("NFC", picture.name).split("/")[:-1] for picture in pictures]
        # A zip often wraps everything in one folder, which is neither a signer nor a class.
        while len(folders[0]) > 1 and len({parts[0] for parts in folders}) == 1:
            folders = [parts[1:] for parts in folders]
        if len(folders[0]) not in (1, 2):
            raise EdgeSignError(f"{source} has pictures at {pictures[0].name}. {_LAYOUTS}")
        if {parts[0].casefold() for parts in folders} <= _SPLITS:
            raise EdgeSignError(f"{source} is already split into parts. Give one part, such as its train/.")
        spellings: dict[str, str] = {}  # one signer's `a` is another's `A`
        yield [
            replace(
                picture,
                label=spellings.setdefault(parts[-1].casefold(), parts[-1]),
                signer=parts[0] if len(parts) == 2 else None,
            )
            for picture, parts in zip(pictures, folders, strict=True)
        ]


def relabelled(examples: Sequence[Example], labels: Sequence[str]) -> list[Example]:
    """The examples under a model's own spelling of their classes."""
    spellings = {unicodedata.normalize("NFC", label).casefold(): label for label in labels}
    if unknown := sorted(
        {example.label for example in examples if example.label.casefold() not in spellings}
    ):
        raise EdgeSignError(
            f"The model has no class {unknown[0]!r}. Rename or remove that folder, or choose a model that "
            f"knows it. This one has: {', '.join(labels[:40])}{', ...' if len(labels) > 40 else ''}."
        )
    return [replace(example, label=spellings[example.label.casefold()]) for example in examples]


def readable(examples: Iterable[Example]) -> Iterator[tuple[Example, Rgb]]:
    """Each example with its pixels. One that cannot be read is named and left out."""
    for example in examples:
        try:
            yield example, read_picture(example.path)
        except EdgeSignError as error:
            note(f"Left out: {str(error).replace(str(example.path), example.name)}")


def _unpack(source: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            if len(members) > MOST_ZIP_FILES or sum(member.file_size for member in members) > MOST_ZIP_BYTES:
                raise EdgeSignError(f"{source} unpacks to over 20 GB or 2 million files. Unpack it yourself.")
            archive.extractall(folder)  # keeps every member inside the folder
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise EdgeSignError(f"{source} is not a readable zip ({error}). Give a folder or a zip.") from None
    return folder
