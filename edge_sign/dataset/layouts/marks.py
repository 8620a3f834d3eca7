"""What an annotation says of a picture, and the examples that follow from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from edge_sign.dataset.example import Box, Example, Fault
from edge_sign.dataset.names import key, part_named
from edge_sign.dataset.tree import Tree, stem


class Mark(NamedTuple):
    name: str
    """The picture's, in the tree."""
    label: str
    by: str
    """The annotation's name."""
    box: Box | None = None
    signer: str | None = None
    part: str | None = None


def missing(written: str, by: str) -> Fault:
    return Fault(written, f"{written} is named in {by}, but is not among the pictures.")


def box_between(xs: Iterable[float], ys: Iterable[float], width: float = 1, height: float = 1) -> Box | None:
    """None where it has no area, or the annotation gives the picture no size."""
    if not (width > 0 and height > 0):
        return None
    (left, *_, right), (top, *_, bottom) = (
        sorted(min(max(each / size, 0), 1) for each in values) for values, size in ((xs, width), (ys, height))
    )
    return Box(left, top, right, bottom) if left < right and top < bottom else None


def examples_of(tree: Tree, marks: Iterable[Mark | Fault]) -> list[Example | Fault]:
    """In the tree's order, whatever that of the annotations."""
    entries, by_picture = list[Example | Fault](), defaultdict[str, list[Mark]](list)
    for mark in marks:
        if isinstance(mark, Fault):
            entries.append(mark)
        else:
            by_picture[mark.name].append(mark)
    for name in tree.media:
        if name in by_picture:
            entries += _of_picture(tree, name, by_picture[name])
    return entries


def _of_picture(tree: Tree, name: str, marks: list[Mark]) -> Iterator[Example | Fault]:
    """Boxes with one label are the hands of one sign. Each other label is another sign."""
    signs = defaultdict(list)
    for mark in marks:
        signs[key(mark.label)].append(mark)
    several = len(signs) > 1
    if several and not all(mark.box for mark in marks):
        labels = " and ".join(repr(sign[0].label) for sign in signs.values())
        yield Fault(name, f"{name} is labelled {labels}. Keep one.")
        return
    if len(parts := sorted({mark.part for mark in marks if mark.part})) > 1:
        yield Fault(name, f"{name} is listed for both {parts[0]} and {parts[1]}. Keep one.")
        return
    for sign in signs.values():
        first, boxes = sign[0], [mark.box for mark in sign if mark.box]
        xs, ys = ([side for box in boxes for side in box[axis::2]] for axis in (0, 1))
        places = *reversed(name.split("/")[:-1]), *([] if stem(first.by) == stem(name) else [stem(first.by)])
        yield Example(
            tree.root / name,
            f"{name}#{first.label}" if several else name,
            first.label,
            first.signer,
            part=first.part or next(filter(None, map(part_named, places)), None),
            origin=name if several else None,
            box=box_between(xs, ys) if boxes else None,
            cut=several,
        )
