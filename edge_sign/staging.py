"""Write, then rename: a result appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.errors import EdgeSignError


def unused(path: Path) -> Path:
    """This path or, if it is taken, the first of `name-2`, `name-3` and so on that is not."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not each.exists())


def refuse_taken(out: Path) -> None:
    """A result goes only where nothing is, or into an empty folder."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise EdgeSignError(f"{out} already exists. Choose another --out, or remove it.")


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
