"""The dataset on disk: `<signer>/<sign>/take1-01.jpg`, and the list of signs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from pathvalidate import is_valid_filename

from edge_sign.camera.pictures import SUFFIXES
from edge_sign.dataset.names import key
from edge_sign.errors import EdgeSignError
from edge_sign.staging import staged

SIGNS = "signs.txt"
MOST_SIGNS = 500
LONGEST_NAME = 60


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        if stray := next(_pictures(chain(self.root.glob("[!.]*"), self.root.glob("[!.]*/*"))), None):
            raise EdgeSignError(
                f"{root} has pictures that are not arranged as <signer>/<sign>/picture, such as "
                f"{stray.relative_to(self.root)}. Choose a new folder."
            )

    def signs(self) -> list[str]:
        """Those listed, and then any others that have been recorded, since `train` will learn them too."""
        recorded = sorted(each.name for signer in _folders(self.root) for each in _folders(signer))
        try:
            listed = (self.root / SIGNS).read_text("utf-8-sig") if (self.root / SIGNS).exists() else ""
            return checked_names([*listed.splitlines(), *recorded])
        except UnicodeDecodeError:
            raise EdgeSignError(f"{self.root / SIGNS} is not in UTF-8. Save it as UTF-8.") from None

    def list_signs(self, signs: Sequence[str]) -> None:
        with staged(self.root / SIGNS) as draft:
            draft.write_text("".join(f"{sign}\n" for sign in signs), "utf-8")

    def signers(self) -> list[str]:
        return [folder.name for folder in _folders(self.root)]

    def count(self, signer: str, sign: str) -> int:
        return sum(1 for _ in _pictures(self._place(signer, sign).glob("*")))

    def add_take(self, signer: str, sign: str, jpegs: Sequence[bytes], instead_of_last: bool = False) -> None:
        """The take that is replaced goes only once the new one is whole."""
        folder = self._place(signer, sign)
        matches = ((path, re.fullmatch(r"take(\d+)-\d+\.jpg", path.name)) for path in folder.glob("*"))
        takes = {path: int(match[1]) for path, match in matches if match}
        last = max(takes.values(), default=0)
        for index, jpeg in enumerate(jpegs, 1):
            with staged(folder / f"take{last + 1}-{index:02}.jpg") as draft:
                draft.write_bytes(jpeg)
        for path, take in takes.items():
            if instead_of_last and take == last:
                path.unlink()

    def _place(self, signer: str, sign: str) -> Path:
        """A name that differs from a folder's only in letter case means that folder."""
        path = self.root
        for name in map(checked_name, (signer, sign)):
            path = next((each for each in _folders(path) if key(each.name) == key(name)), path / name)
        return path


def split_names(text: str) -> list[str]:
    """Names as people type them: between commas or on lines of their own, or else between spaces."""
    separators = r"[,،;\r\n]"
    return checked_names(re.split(separators, text) if re.search(separators, text.strip()) else text.split())


def checked_names(names: Iterable[str]) -> list[str]:
    """Each once, in order, with blanks left out."""
    distinct: dict[str, str] = {}
    for name in filter(str.strip, names):
        distinct.setdefault(key(name), checked_name(name))
    if len(distinct) > MOST_SIGNS:
        raise EdgeSignError(f"There are {len(distinct)} signs. Give at most {MOST_SIGNS}.")
    return list(distinct.values())


def checked_name(name: str) -> str:
    """A name that is one visible folder on any system, so that the dataset can be copied anywhere."""
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= LONGEST_NAME:
        raise EdgeSignError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    hidden = name.startswith((".", "__MACOSX")) or key(name) == SIGNS
    if hidden or re.search("[\ud800-\udfff]", name) or not is_valid_filename(name, platform="universal"):
        raise EdgeSignError(
            f"{name!r} cannot be a folder's name. Choose another, with none of / \\ : * ? \" < > |, "
            "and no dot at either end."
        )
    return name


def _folders(parent: Path) -> list[Path]:
    return sorted(path for path in parent.glob("[!.]*") if path.is_dir() and path.name != "__MACOSX")


def _pictures(paths: Iterable[Path]) -> "filter[Path]":
    return filter(
        lambda path: path.suffix.lower() in SUFFIXES and path.name[0] != "." and path.is_file(), paths
    )
