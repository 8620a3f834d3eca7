"""Pascal VOC: an XML file of boxes for each picture."""

import posixpath
from collections.abc import Iterator
from xml.etree import ElementTree

from edge_sign.dataset.example import Fault
from edge_sign.dataset.layouts.marks import Mark, box_between, missing
from edge_sign.dataset.names import key, part_named
from edge_sign.dataset.tables import as_text
from edge_sign.dataset.tree import Tree, stem


def read(tree: Tree) -> list[Mark | Fault]:
    parts = _image_sets(tree)
    entries = [entry for name in tree.ending({".xml"}) for entry in _read(tree, name, parts)]
    return entries if any(isinstance(entry, Mark) for entry in entries) else []


def _read(tree: Tree, annotation: str, parts: dict[str, str]) -> Iterator[Mark | Fault]:
    # Files get renamed in pairs, and the name inside then means another picture or none.
    name = tree.find(stem(annotation), annotation)
    try:
        root = ElementTree.fromstring(tree.read(annotation))
        if root.tag != "annotation":
            return
        written = root.findtext("filename") or stem(annotation)
        size = [float(root.findtext(f"size/{side}") or 0) for side in ("width", "height")]
        signs = [_sign(each) for each in root.iter("object")]
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        if name:
            yield Fault(name, f"{name} has a damaged annotation, {annotation} ({error}).")
        return
    if not (name := name or tree.find(written, annotation)):
        yield missing(written, annotation)
        return
    for label, xs, ys in signs:
        if label:
            yield Mark(name, label, annotation, box_between(xs, ys, *size), part=parts.get(key(stem(name))))


def _sign(element: ElementTree.Element) -> tuple[str, list[float], list[float]]:
    """Its label, and its box's ends across and down."""
    xs, ys = (
        [float(element.findtext(f"bndbox/{axis}{end}") or 0) for end in ("min", "max")] for axis in "xy"
    )
    return (element.findtext("name") or "").strip(), xs, ys


def _image_sets(tree: Tree) -> dict[str, str]:
    """From a picture's stem to its part, where ImageSets/Main has train.txt and the like."""
    return {
        key(line): part
        for name in tree.ending({".txt"})
        if key(posixpath.dirname(name)).endswith("imagesets/main") and stem(name).isalpha()
        if (part := part_named(stem(name)))
        for line in as_text(tree.read(name), name).splitlines()
    }
