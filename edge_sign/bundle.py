"""A model's folder: its manifest and the files that the manifest vouches for."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from edge_sign.errors import EdgeSignError

FORMAT_VERSION = 1
STARTERS = Path(__file__).with_name("starters")
MANIFEST = "manifest.json"
CARD = "README.md"
HANDSHAPES = "handshapes.npy"
HEAD = "head.npz"
WEIGHTS = "weights.npz"
_REMEDY = "Copy the bundle again, or reinstall edge-sign if it is a starter."


@dataclass(frozen=True)
class Export:
    """One runnable file, and its accuracy on the validation pictures."""

    file: str
    format: str
    precision: str
    accuracy: float | None = None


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

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (*self.labels, *self.texts)):
            raise ValueError("labels and texts must be strings")
        if len(self.labels) != len(self.texts):
            raise ValueError("there must be one text for each label")
        if not (self.temperature > 0 and 0 <= self.accept_threshold <= 1 and 0 < self.presence_threshold < 1):
            raise ValueError("the temperature must be above 0, and thresholds between 0 and 1")
        if any(Path(name).name != name for name in self.sha256):
            raise ValueError("its files must lie in the bundle's own folder")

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
        starters = sorted(path.parent.name for path in STARTERS.glob(f"*/{MANIFEST}"))
        folder = STARTERS / model if model in starters else Path(model)
        if not (folder / MANIFEST).is_file():
            raise EdgeSignError(
                f"{model} is not a model: there is no {folder / MANIFEST}. "
                f"Use {', '.join(starters)} or a folder that `edge-sign train` wrote."
            )
        try:
            return cls(folder, _parse(folder / MANIFEST))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise EdgeSignError(f"{folder / MANIFEST} is damaged ({error}). {_REMEDY}") from None

    def file(self, name: str) -> Path:
        """The path of one of the bundle's files, once it has been checked against its hash."""
        path = self.folder / name
        if not path.is_file() or sha256(path) != self.manifest.sha256.get(name):
            raise EdgeSignError(f"{path} is missing or damaged. {_REMEDY}")
        return path

    def export(self, format: str) -> Path:
        """The first listed file of a format."""
        for export in self.manifest.exports:
            if export.format == format:
                return self.file(export.file)
        raise self.damaged(f"it lists no {format} file")

    def damaged(self, cause: str) -> EdgeSignError:
        return EdgeSignError(f"The bundle {self.folder} is damaged: {cause}. {_REMEDY}")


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
