"""YOLO: a text file of boxes for each picture, and one list of the classes' names."""

import posixpath
import re
from collections.abc import Iterator

import yaml

from edge_sign.dataset.example import Fault
from edge_sign.dataset.layouts.marks import Mark, box_between
from edge_sign.dataset.names import key
from edge_sign.dataset.tables import as_text
from edge_sign.dataset.tree import Tree, stem, suffix
from edge_sign.errors import EdgeSignError, gist

_LINE = re.compile(r"\d{1,6}(\.0*)?(\s+-?\d*\.?\d+([eE][-+]?\d+)?){4,}")
_MOST_NAMES_BYTES = 10**6


def read(tree: Tree) -> Iterator[Mark | Fault]:
    texts = {key(name): name for name in tree.ending({".txt"})}
    boxes = {}
    for name in tree.media if texts else ():
        beside = f"{key(posixpath.splitext(name)[0])}.txt"
        apart = "/labels/".join(f"/{beside}".rsplit("/images/", 1))[1:]
        if annotation := texts.get(apart) or texts.get(beside):
            lines = as_text(tree.read(annotation), annotation, errors="replace").splitlines()
            boxes[name] = annotation, [line.strip() for line in lines if line.strip()]
    if not any(lines and _LINE.fullmatch(lines[0]) for _, lines in boxes.values()):
        return
    lists = _class_lists(tree)
    for name, (annotation, lines) in boxes.items():
        if not all(map(_LINE.fullmatch, lines)):
            yield Fault(name, f"{name} has a damaged annotation, {annotation}.")
            continue
        nearest = min(lists, key=lambda each: posixpath.relpath(each, annotation).count("/"))
        for line in lines:
            index, *figures = map(float, line.split())
            if not (label := lists[nearest].get(str(int(index)))):
                raise EdgeSignError(
                    f"{annotation} has class {index:.0f}, which {nearest} lacks. Add its name."
                )
            for other in (each for each in lists if suffix(each).startswith(".y")):
                if key(lists[other].get(str(int(index)), label)) != key(label):
                    raise EdgeSignError(f"{nearest} and {other} name the classes differently. Remove one.")
            xs, ys = figures[::2], figures[1::2]
            if len(figures) < 6 or len(figures) % 2:  # a centre and a size, and not an outline
                xs, ys = ([middle - size / 2, middle + size / 2] for middle, size, *_ in (xs, ys))
            yield Mark(name, label, annotation, box_between(xs, ys))


def _class_lists(tree: Tree) -> dict[str, dict[str, str]]:
    """From each file that names the classes, to their names by number."""
    lists = {}
    for name in tree.ending({".yaml", ".yml", ".names", ".labels", ".txt"}):
        if suffix(name) == ".txt" and key(stem(name)) not in ("classes", "labels"):
            continue
        if len(content := tree.read(name)) > _MOST_NAMES_BYTES:
            raise EdgeSignError(f"{name} is over 1 MB. Give a list of the classes' names.")
        text = as_text(content, name)
        names = _names_in_yaml(text, name) if suffix(name).startswith(".y") else text.strip().splitlines()
        pairs = (
            names.items() if isinstance(names, dict) else enumerate(names if isinstance(names, list) else ())
        )
        if found := {str(index): label.strip() for index, label in pairs if isinstance(label, str)}:
            lists[name] = found
    if not lists:
        raise EdgeSignError(
            f"{tree.source} has YOLO boxes, but no names for their classes. Add data.yaml or classes.txt."
        )
    return lists


def _names_in_yaml(text: str, name: str) -> object:
    try:
        fields = yaml.load(text, yaml.BaseLoader)  # it makes only strings, so the class `no` is not False
    except (yaml.YAMLError, RecursionError) as error:
        raise EdgeSignError(f"{name} is damaged ({gist(error)}). Mend it.") from None
    return fields.get("names") if isinstance(fields, dict) else None
