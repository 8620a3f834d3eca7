"""A model's folder: its manifest and the files that the manifest vouches for."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from edge_sign.errors import EdgeSignError
from edge_sign.runtimes import PRECISIONS, SUFFIXES

FORMAT_VERSION = 1
LARGEST_INPUT = 1024
MOST_LOSS = 0.005
"""The accuracy that a file may lose against the float model."""
STARTERS = Path(__file__).with_name("starters")
MANIFEST = "manifest.json"
CARD = "README.md"
HANDSHAPES = "handshapes.npy"
MEMORIES = "memories.npz"
HEAD = "head.npz"
WEIGHTS = "weights.npz"
PALMS, FINDER = "palms", "finder"
"""Stems of the files that find a hand."""
READS = ("tracked", "hand", "picture")
RESIZES = ("bilinear", "antialias", "nearest", "area")
_REMEDY = "Copy the bundle again, or reinstall edge-sign if it is a starter."


@dataclass(frozen=True)
class Export:
    """One runnable file, and what the accuracy gate found."""

    file: str
    format: str
    precision: str
    accuracy: float | None = None
    mixed: bool = False
    method: str = ""
    passed: bool = True
    remark: str = ""
    gate: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.format not in SUFFIXES or self.precision not in PRECISIONS:
            raise ValueError(f"{self.format} in {self.precision} is unknown")

    @property
    def kind(self) -> str:
        """The precision, as users are told it."""
        return f"{self.precision} (mixed)" if self.mixed else self.precision


@dataclass(frozen=True)
class Manifest:
    """What manifest.json holds; docs/bundles.md describes each field."""

    labels: tuple[str, ...]
    texts: tuple[str, ...]
    backbone: str
    input_size: int
    exports: tuple[Export, ...]
    sha256: dict[str, str]
    trained_on: tuple[str, ...] = ()
    validated_on: tuple[str, ...] = ()
    temperature: float = 1.0
    accept_threshold: float = 0.6
    presence_threshold: float = 0.5
    rejects: bool = False
    reads: str = "tracked"
    resize: str = "bilinear"
    mirrors: bool = False
    input_width: int | None = None
    finder_size: int | None = None
    original_sha256: str | None = None
    confirmer: str | None = None
    unconfirmed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (*self.labels, *self.texts)):
            raise ValueError("labels and texts must be strings")
        if len(self.labels) != len(self.texts):
            raise ValueError("there must be one text for each label")
        if not (self.temperature > 0 and 0 <= self.accept_threshold <= 1 and 0 < self.presence_threshold < 1):
            raise ValueError("the temperature must be above 0, and thresholds between 0 and 1")
        if any(Path(name).name != name or name == ".." for name in (*self.sha256, self.confirmer or "")):
            raise ValueError("its files must lie in the bundle's own folder")
        if not self.exports:
            raise ValueError("it lists no file to run")
        if self.reads not in READS:
            raise ValueError(f"it must read one of {', '.join(READS)}")
        if self.resize not in RESIZES:
            raise ValueError(f"it must resize by one of {', '.join(RESIZES)}")
        if not all(isinstance(side, int) and 0 < side <= LARGEST_INPUT for side in self.input_shape):
            raise ValueError(f"its input must be 1 to {LARGEST_INPUT} pixels a side")

    @property
    def input_shape(self) -> tuple[int, int]:
        """Height and width."""
        return self.input_size, self.input_width or self.input_size

    def can_confirm(self, labels: tuple[str, ...]) -> bool:
        """Whether this model could be the confirmer of one with these classes, or with more after them."""
        alone = self.reads == "tracked" and self.rejects and not self.confirmer
        return alone and labels[: len(self.labels)] == self.labels

    def write(self, folder: Path) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        (folder / MANIFEST).write_text(json.dumps(fields, ensure_ascii=False, indent=2) + "\n", "utf-8")


@dataclass(frozen=True)
class Bundle:
    """A bundle on disk. Opening one never runs code from it."""

    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, model: str | Path) -> "Bundle":
        """Open a starter by name, or a folder by path. Write `./asl` for a folder with a starter's name."""
        starters = starter_folders()
        folder = starters.get(model, Path(model)) if isinstance(model, str) else model
        if folder.is_file() or (folder / "saved_model.pb").is_file():
            raise EdgeSignError(
                f"{model} is not a bundle's folder. `edge-sign convert` makes one of a classifier."
            )
        if not (folder / MANIFEST).is_file():
            lacking = folder / MANIFEST if folder.exists() else "such path"
            raise EdgeSignError(
                f"{model} is not a model: there is no {lacking}. "
                f"Use {', '.join(starters)} or a folder that `edge-sign train` wrote."
            )
        try:
            return cls(folder, _parse(folder / MANIFEST))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise EdgeSignError(f"{folder / MANIFEST} is damaged ({error}). {_REMEDY}") from None

    @property
    def name(self) -> str:
        """What `--model` would be."""
        return self.folder.name if STARTERS in self.folder.parents else str(self.folder)

    def file(self, name: str) -> Path:
        """The path of one of the bundle's files, once it has been checked against its hash."""
        for path in parts(self.folder / name):
            if not path.is_file() or sha256(path) != self.manifest.sha256.get(path.name):
                raise EdgeSignError(f"{path} is missing or damaged. {_REMEDY}")
        return self.folder / name

    @property
    def has_float(self) -> bool:
        """Whether it holds the float file that others are made from. Some starters come in int8 alone."""
        return self.manifest.exports[0].precision == "float32"

    def confirmer(self) -> "Bundle | None":
        """The larger model inside this one, if any, which gives a second opinion on each sign."""
        if not self.manifest.confirmer:
            return None
        folder = self.folder / self.manifest.confirmer
        if not (folder / MANIFEST).is_file():
            raise EdgeSignError(f"{folder / MANIFEST} is missing. {_REMEDY}")
        inner = Bundle.open(folder)
        if not inner.manifest.can_confirm(self.manifest.labels) or not self.manifest.rejects:
            raise self.damaged("its confirmer does not fit it")
        return inner

    def files(self) -> dict[str, Path]:
        """All that a copy needs, checked, by relative path."""
        paths = *map(self.file, self.manifest.sha256), self.folder / MANIFEST, *self.folder.glob(CARD)
        inner = self.confirmer()
        nested = (
            {f"{inner.folder.name}/{name}": path for name, path in inner.files().items()} if inner else {}
        )
        return {path.name: path for path in paths} | nested

    def copy(self, folder: Path) -> None:
        for name, path in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)

    def size(self, export: Export) -> int:
        """In bytes."""
        return sum(path.stat().st_size for path in parts(self.folder / export.file))

    def damaged(self, cause: str) -> EdgeSignError:
        return EdgeSignError(f"The bundle {self.folder} is damaged: {cause}. {_REMEDY}")


def starter_folders() -> dict[str, Path]:
    """By name. A starter's confirmer is a starter too."""
    return dict(sorted((path.parent.name, path.parent) for path in STARTERS.rglob(MANIFEST)))


def parts(path: Path) -> list[Path]:
    """A model's files. OpenVINO keeps its weights beside its graph."""
    return [path, path.with_suffix(".bin")] if path.suffix == ".xml" else [path]


def hashes(folder: Path) -> dict[str, str]:
    """What a manifest vouches for, in a folder that holds only a bundle."""
    files = (path for path in sorted(folder.iterdir()) if path.is_file())
    return {path.name: sha256(path) for path in files if path.name not in (MANIFEST, CARD)}


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _parse(path: Path) -> Manifest:
    fields = json.loads(path.read_bytes())
    if (version := fields.pop("format_version")) != FORMAT_VERSION:
        raise EdgeSignError(
            f"{path} has format {version}, which this release cannot read. Upgrade edge-sign."
        )
    fields["exports"] = [Export(**export) for export in fields["exports"]]
    return Manifest(**{key: tuple(each) if isinstance(each, list) else each for key, each in fields.items()})  # type: ignore[arg-type]
