"""Roboflow's `_classes.csv`: a column for each class, with a 1 under the picture's."""

from collections.abc import Iterator

from edge_sign.dataset.example import Fault
from edge_sign.dataset.layouts.marks import Mark, missing
from edge_sign.dataset.names import key
from edge_sign.dataset.tables import column, read_table
from edge_sign.dataset.tree import Tree, stem
from edge_sign.errors import EdgeSignError

_FLAGS = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False, "": False}


def owns(table: str) -> bool:
    return key(stem(table)) == "_classes"


def read(tree: Tree) -> Iterator[Mark | Fault]:
    for table in filter(owns, tree.tables):
        rows = read_table(
            tree.read(table), table, lambda cells: "filename" in map(column, cells) and cells[1:] != []
        )
        if not rows:
            raise EdgeSignError(f"{table} has no heading filename. Export the dataset again.")
        (_, headings), *rows = rows
        place = list(map(column, headings)).index("filename")
        classes = {index: label for index, label in enumerate(headings) if label and index != place}
        for line, cells in rows:
            if len(cells) <= max(place, *classes, 0) or not all(
                key(cells[each]) in _FLAGS for each in classes
            ):
                raise EdgeSignError(
                    f"{table}, line {line}, needs a 0 or a 1 under each heading but filename."
                )
            file, labels = (
                cells[place],
                [label for index, label in classes.items() if _FLAGS[key(cells[index])]],
            )
            if not (name := tree.find(file, table)):
                yield missing(file, table)
            elif not labels or labels == ["Unlabeled"]:
                yield Fault(name, f"{name} has no label in {table}, line {line}.")
            else:
                yield from (Mark(name, label, table) for label in labels)
