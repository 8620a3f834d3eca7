"""Which dataset a command is to read."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.staging import unused

LAYOUTS = ("folders", "class/signer", "names", "csv", "roboflow", "voc", "yolo", "coco")


@dataclass(frozen=True)
class Data:
    """Folders, zips or CSV files, which merge. `layout` settles one that could be read in two ways.

    >>> Data(["kaggle.zip", "mine/"], label_map="names.csv").name
    'kaggle.zip + mine'
    """

    sources: Iterable[str | Path]
    label_map: str | Path | None = None
    layout: str | None = None

    def __post_init__(self) -> None:
        sources = [self.sources] if isinstance(self.sources, str | Path) else self.sources
        object.__setattr__(self, "sources", tuple(sources))
        if self.layout and self.layout not in LAYOUTS:
            raise EdgeSignError(f"There is no layout {self.layout!r}. Choose from {', '.join(LAYOUTS)}.")

    @classmethod
    def of(cls, data: "DataLike") -> "Data":
        return data if isinstance(data, Data) else cls([data])

    @property
    def paths(self) -> list[Path]:
        """Each source once, however it was written."""
        return list({Path(source).resolve(): Path(source) for source in self.sources}.values())

    @property
    def name(self) -> str:
        """For reports and model cards, which never say where a dataset lay."""
        return " + ".join(path.resolve().name for path in self.paths)

    def holds(self, path: Path) -> bool:
        """Whether writing there would change the dataset."""
        return any(path.resolve().is_relative_to(source.resolve()) for source in self.paths)

    def refuse_inside(self, out: Path) -> None:
        if self.holds(out):
            raise EdgeSignError(f"{out} is inside the dataset, which is never changed. Choose another --out.")

    def place_for(self, out: Path | None, usual: Path, what: str) -> Path | None:
        """`out`, or else a free name like `usual` in the current folder, if that may be written to."""
        if out:
            self.refuse_inside(out)
            return out
        if not self.holds(usual) and os.access(usual.parent, os.W_OK):
            return unused(usual)
        note(f"No {what} is written, since this folder is the dataset's or is read-only. Give --out.")
        return None


DataLike: TypeAlias = Data | str | Path
