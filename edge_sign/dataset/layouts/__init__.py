"""Tells which layout a dataset has. A layout's reader gives nothing for a dataset in another."""

import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.layouts import coco, folders, listed, roboflow, voc, yolo
from edge_sign.dataset.layouts.marks import Mark, examples_of
from edge_sign.dataset.names import key
from edge_sign.dataset.tree import Tree
from edge_sign.errors import EdgeSignError
from edge_sign.text.alphabets import is_sign_name

ANNOTATED: dict[str, Callable[[Tree], Iterable[Mark | Fault]]] = {
    "csv": listed.read,
    "roboflow": roboflow.read,
    "voc": voc.read,
    "yolo": yolo.read,
    "coco": coco.read,
}
_ROBOFLOW_COPY = re.compile(
    r"([^/]+)\.rf\.\w+\.\w+$"
)  # augmented copies of a photograph share the first part


@dataclass(frozen=True)
class Listing:
    layout: str
    entries: list[Example | Fault]
    empty_classes: list[str]


def read(tree: Tree, layout: str | None = None) -> Listing:
    """Annotations count for more than folders' names. Where two readings are likely, the user must choose."""
    layout = layout or ("csv" if tree.table else None)
    readers = {name: reader for name, reader in ANNOTATED.items() if layout in (None, name)}
    found = {name: marks for name, reader in readers.items() if (marks := list(reader(tree)))}
    if len(found) > 1:
        choices = " or ".join(f"--layout {name}" for name in found)
        raise EdgeSignError(f"{tree.source} has annotations of {len(found)} kinds. Choose with {choices}.")
    if found:
        ((name, marks),) = found.items()
        listing = Listing(name, _annotated(tree, name, marks, chosen=bool(layout)), [])
    elif layout in ANNOTATED:
        raise EdgeSignError(f"{tree.source} has no {layout} annotations. {listed.ADVICE * (layout == 'csv')}")
    else:
        listing = Listing(layout or "folders", *folders.read(tree, tree.media, layout))
        if not layout:
            listed.refuse_unread(tree, {each.label for each in listing.entries if isinstance(each, Example)})
    return replace(listing, entries=[_with_origin(entry) for entry in listing.entries])


def _annotated(tree: Tree, layout: str, marks: list[Mark | Fault], chosen: bool) -> list[Example | Fault]:
    entries = examples_of(tree, marks)
    named = {mark.name for mark in marks}
    rest = [name for name in tree.media if name not in named]
    if not chosen:
        _refuse_contradiction(layout, [mark for mark in marks if isinstance(mark, Mark)])
        _refuse_second_dataset(tree, layout, named, rest)
    # A table that the user named may well list only some of the pictures around it.
    unnamed = [] if tree.table else rest
    return [*entries, *(Fault(name, f"{name} has no label in the {layout} annotations.") for name in unnamed)]


def _refuse_contradiction(layout: str, marks: list[Mark]) -> None:
    labels = {key(mark.label) for mark in marks}
    filed = [(mark, key(posixpath.basename(posixpath.dirname(mark.name)))) for mark in marks]
    if len(labels) == 1 and sum(map(is_sign_name, {folder for _, folder in filed})) > 1:
        raise EdgeSignError(
            f"The annotations have one class, {marks[0].label!r}, and the folders have several. "
            f"Choose with --layout folders or --layout {layout}."
        )
    agreeing = {mark.name for mark, folder in filed if folder == key(mark.label)}
    if 2 * len(agreeing) < len(marks):  # the folders are not classes, though they may be named alike
        return
    for mark, folder in filed:
        if folder in labels and mark.name not in agreeing:
            raise EdgeSignError(
                f"{mark.name} is in one class's folder, and annotated as {mark.label!r}. "
                f"Mend that, or choose with --layout folders or --layout {layout}."
            )


def _refuse_second_dataset(tree: Tree, layout: str, named: set[str], rest: list[str]) -> None:
    annotated = set(map(posixpath.dirname, named))
    apart = rest if len(rest) > len(named) else [n for n in rest if posixpath.dirname(n) not in annotated]
    try:
        entries, _ = folders.read(tree, apart, "folders") if apart else ([], [])
    except EdgeSignError:
        return
    if len({entry.label for entry in entries if isinstance(entry, Example)}) > 1:
        raise EdgeSignError(
            f"{tree.source} has {layout} annotations for {min(named)}, and class folders for {apart[0]}. "
            "If these are two datasets, give both folders to merge them, or one, as in "
            f"{tree.source / apart[0].split('/')[0]}. Or choose with --layout {layout} or --layout folders."
        )


def _with_origin(entry: Example | Fault) -> Example | Fault:
    if (
        isinstance(entry, Example)
        and ".rf." in entry.name
        and (copy := _ROBOFLOW_COPY.search(entry.path.name))
    ):
        # Photographs of different classes may have had one name, in different folders.
        return replace(entry, origin=entry.origin or f"{key(entry.label)}/{copy[1]}")
    return entry
