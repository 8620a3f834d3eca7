"""A table of file, label and perhaps signer and split."""

from collections.abc import Collection, Iterator

from edge_sign.dataset.example import Fault
from edge_sign.dataset.layouts import roboflow
from edge_sign.dataset.layouts.marks import Mark, missing
from edge_sign.dataset.names import key, part_named
from edge_sign.dataset.tables import column, read_table
from edge_sign.dataset.tree import MEDIA, Tree, suffix
from edge_sign.errors import EdgeSignError
from edge_sign.text.alphabets import is_sign_name

ADVICE = "A CSV needs the headings file and label, and may have signer."
# What each column may be called, likeliest first.
_COLUMNS = {
    "file": "file filepath imagepath path filename image imagename imagefile picture img imageid id",
    "label": "label classname class labels letter sign category target",
    "signer": "signer subject participant person user",
    "part": "split part set subset",
}
_ENDINGS = {"signer": ["", "id", "name", "number"]}


def read(tree: Tree) -> Iterator[Mark | Fault]:
    for table in tree.tables:
        if not roboflow.owns(table):
            marks = list(_read(tree, table))
            if tree.table or any(isinstance(mark, Mark) for mark in marks):  # else it is about other things
                yield from marks


def refuse_unread(tree: Tree, labels: Collection[str]) -> None:
    """A table of the pictures, with unknown headings, may hold the labels that the folders only seem to."""
    for table in tree.tables if not all(is_sign_name(key(label)) for label in labels) else ():
        rows = read_table(
            tree.read(table), table, lambda cells: bool(cells[1:] and MEDIA & set(map(suffix, cells)))
        )
        if rows and not set(map(key, labels)) <= {key(cell) for _, cells in rows for cell in cells}:
            raise EdgeSignError(
                f"{table} lists pictures, but cannot be read. {ADVICE} Or give --layout folders."
            )


def _read(tree: Tree, table: str) -> Iterator[Mark | Fault]:
    rows = read_table(tree.read(table), table, lambda cells: {"file", "label"} <= _places(cells).keys())
    if not rows:
        return
    places, width = _places(rows[0][1]), len(rows[0][1])
    for line, cells in rows[1:]:
        if cells == rows[0][1]:  # tables that were joined end to end repeat it
            continue
        if any(cells[width:]):
            raise EdgeSignError(f"{table}, line {line}, has more cells than headings. Quote or remove them.")
        row = {name: cells[place] for name, place in places.items() if place < len(cells)}
        file, label, signer = row.get("file"), row.get("label"), row.get("signer") or None
        part = part_named(row.get("part", ""))
        if row.get("part") and not part:
            raise EdgeSignError(
                f"{table}, line {line}, has the split {row['part']!r}. Write train, valid or test, "
                "or give that column another heading."
            )
        if not file:
            yield Fault(f"{table}:{line}", f"{table}, line {line}, names no file.")
        elif not (name := tree.find(file, table, (label, signer, part))):
            yield missing(file, table)
        elif not label:
            yield Fault(name, f"{name} has no label in {table}, line {line}.")
        else:
            yield Mark(name, label, table, signer=signer, part=part)


def _places(cells: list[str]) -> dict[str, int]:
    headings = list(map(column, cells))
    found = {
        name: [
            each + end for each in names.split() for end in _ENDINGS.get(name, [""]) if each + end in headings
        ]
        for name, names in _COLUMNS.items()
    }
    return {name: headings.index(each[0]) for name, each in found.items() if each}
