"""Write, then rename: a result appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def staged(destination: Path, replace_folder: bool = False) -> Iterator[Path]:
    """Yield a path to make a file or folder at. It becomes `destination` if the block succeeds."""
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".edge-sign-", dir=destination.parent) as folder:
        draft = Path(folder, f"draft{destination.suffix}")
        yield draft
        if not (replace_folder and destination.is_dir()):
            draft.replace(destination)
            return
        earlier = Path(folder, "earlier")  # a rename cannot replace a folder that holds anything
        try:
            destination.replace(earlier)
            draft.replace(destination)
        finally:
            if not destination.exists():
                earlier.replace(destination)
