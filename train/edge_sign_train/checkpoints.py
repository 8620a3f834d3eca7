"""What a killed run needs in order to go on."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock, Timeout

from edge_sign.arrays import Floats
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.staging import refuse_taken, staged

_IDENTITY, _LOCK = "identity.txt", "lock"


@dataclass(frozen=True)
class Check:
    """Training's figures are means since the check before. Validation has none if it shows no hand."""

    step: int
    training_loss: float
    training_accuracy: float
    validation_loss: float | None
    validation_accuracy: float | None


@dataclass
class History:
    steps: int = 0
    seconds: float = 0
    curve: list[Check] = field(default_factory=list)

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "History":
        fields = json.loads(text)
        return cls(**fields | {"curve": [Check(**each) for each in fields["curve"]]})


@dataclass(frozen=True)
class Checkpoint:
    history: History
    variables: Sequence[np.ndarray]
    """The network's and its optimizer's."""
    best: Sequence[np.ndarray]
    """The network's weights at its best check, where training may stop early."""
    decoys: Floats

    def write(self, path: Path) -> None:
        lists = {"variables": self.variables, "best": self.best}
        arrays = {
            f"{name}/{index}": each for name, arrays in lists.items() for index, each in enumerate(arrays)
        }
        with staged(path) as draft:
            np.savez(draft, allow_pickle=False, history=self.history.as_json(), decoys=self.decoys, **arrays)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        try:
            with np.load(path, allow_pickle=False) as arrays:
                lists = (
                    [arrays[each] for each in arrays if each.startswith(name)]
                    for name in ("variables", "best")
                )
                return cls(
                    History.from_json(str(arrays["history"])), next(lists), next(lists), arrays["decoys"]
                )
        except (BadZipFile, ValueError, KeyError, EOFError):
            raise EdgeSignError(f"{path} is damaged. Remove it, and that fold begins again.") from None


@contextmanager
def unfinished(out: Path, identity: str) -> Iterator[Path]:
    """Yield the folder in which a run works. It outlasts the block only if there is progress to resume."""
    folder = Path(f"{out.resolve()}.unfinished")
    if (
        folder.exists()
        and {path.name for path in folder.iterdir()} - {_LOCK}
        and not (folder / _IDENTITY).is_file()
    ):
        raise EdgeSignError(f"{folder} is in the way of this run. Move it, or choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise EdgeSignError(f"Another run is writing {out}. Wait for it, or choose another --out.") from None
    with lock:
        if _has_progress(folder) and (folder / _IDENTITY).read_text() != identity:
            raise EdgeSignError(
                f"{folder} holds a run with other data or settings. "
                "Give the same ones to resume it, choose another --out, or remove it."
            )
        finished = False
        try:
            refuse_taken(out)
            if not _has_progress(folder):
                (folder / _IDENTITY).write_text(identity)
            yield folder
            finished = True
        except KeyboardInterrupt:
            if _has_progress(folder):
                note("Stopped. The same command goes on from the last checkpoint.")
            raise
        finally:
            keep = not finished and _has_progress(folder)
            if not keep:
                shutil.rmtree(folder, ignore_errors=True)  # Windows keeps the lock's file while it is held


def _has_progress(folder: Path) -> bool:
    return any(folder.glob("fold-*"))
