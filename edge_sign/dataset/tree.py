"""The files of a folder or zip, and which of them an annotation means."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from edge_sign.camera import pictures, video
from edge_sign.dataset.archive import unpack
from edge_sign.dataset.names import key, part_named
from edge_sign.errors import EdgeSignError

MOST_ANNOTATION_BYTES = 200 * 10**6
TABLES = {".csv", ".tsv"}
MEDIA = pictures.SUFFIXES | video.SUFFIXES | {".gif", ".avif", ".pgm", ".ppm", ".dng"}
"""The last cannot be read, but are surely meant as pictures, and so are reported."""
_MOST_TEXT_TABLES = 5
_JUNK = {"thumbs.db", "desktop.ini"}


class Tree:
    """Names are relative to `root`, with forward slashes, in natural order. Hidden files are left out."""

    def __init__(self, source: Path, scratch: Path) -> None:
        """`source` may also be a folder inside a zip, or a table that lists the pictures beside it."""
        self.source, self.root, self.table = source, source, None
        archive = next((path for path in (source, *source.parents) if path.is_file()), None)
        if archive == source and suffix(source.name) in TABLES:
            self.root, self.table = source.parent, source.name
        elif archive:
            unpack(archive, unpacked := Path(mkdtemp(dir=scratch)))
            self.root = unpacked / source.relative_to(archive)
        if not self.root.is_dir():
            raise EdgeSignError(f"{source} does not exist. Give a folder or a zip of pictures.")
        self.empty_folders: list[str] = []
        files: list[str] = []
        for folder, folders, names in pictures.walk(self.root):
            prefix = "".join(f"{part}/" for part in folder.relative_to(self.root).parts)
            names = [name for name in names if name.casefold() not in _JUNK]
            files += (prefix + name for name in names)
            if not folders and not any(suffix(name) in MEDIA for name in names):
                self.empty_folders.append(prefix.rstrip("/"))
        self.files = sorted(files, key=pictures.natural_order)
        self.media = self.ending(MEDIA)
        if not self.media:
            raise EdgeSignError(f"{source} holds no pictures. Give a folder or a zip of pictures.")

    def ending(self, suffixes: Collection[str]) -> list[str]:
        return [name for name in self.files if suffix(name) in suffixes]

    @cached_property
    def tables(self) -> list[str]:
        """Excel saves Unicode Text as .txt. Many such files are boxes or captions instead."""
        texts = self.ending({".txt"})
        return [self.table] if self.table else self.ending(TABLES) + texts * (len(texts) <= _MOST_TEXT_TABLES)

    def read(self, name: str) -> bytes:
        if (self.root / name).stat().st_size > MOST_ANNOTATION_BYTES:
            raise EdgeSignError(f"{name} in {self.source} is over 200 MB. Divide the dataset into several.")
        return (self.root / name).read_bytes()

    def find(self, written: str, by: str, hints: Collection[str | None] = ()) -> str | None:
        """The picture that the annotation `by` calls `written`, perhaps with no folder or no suffix.

        `hints` are names of folders that it is likely to be in, should several pictures fit.
        """
        path = key(written).replace("\\", "/")
        for base in (key(posixpath.dirname(by)), ""):
            if name := self._whole.get(posixpath.normpath(posixpath.join(base, path))):
                return name
        steps = posixpath.normpath(path).split("/")
        longer = ("/".join(steps[start:]) for start in range(1, len(steps)))  # as on its author's disk
        found = (
            self._by_ending.get("/".join(steps))
            or [self._whole[each] for each in longer if each in self._whole][:1]
        )
        if len(found) > 1:
            wanted = {key(hint) for hint in (*hints, *by.split("/")[:-1], part_named(stem(by))) if hint}
            fits = [len(wanted & _folders(name)) for name in found]
            found = [name for name, fit in zip(found, fits, strict=True) if fit == max(fits)]
        if len(found) > 1:
            raise EdgeSignError(
                f"{by} names {written!r}, which could be {found[0]} or {found[1]}. Give its folder too."
            )
        return found[0] if found else None

    @cached_property
    def _whole(self) -> dict[str, str]:
        return {key(name): name for name in self.media}

    @cached_property
    def _by_ending(self) -> dict[str, list[str]]:
        endings = defaultdict(list)
        for path, name in self._whole.items():
            steps = path.split("/")
            for start in range(len(steps)):
                endings[ending := "/".join(steps[start:])].append(name)
                endings[posixpath.splitext(ending)[0]].append(name)
        return endings


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def _folders(name: str) -> set[str | None]:
    folders = key(name).split("/")[:-1]
    return {*folders, *map(part_named, folders)}
