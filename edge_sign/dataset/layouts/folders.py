"""Folders named for classes, under any for signers and for the parts of a split."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import dropwhile

from edge_sign.camera import video
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.layouts.listed import ADVICE
from edge_sign.dataset.names import TRAINING, key, part_named
from edge_sign.dataset.tree import TABLES, Tree, stem, suffix
from edge_sign.errors import EdgeSignError
from edge_sign.text.alphabets import is_sign_name

Steps = tuple[str, ...]
_REMEDY = "Arrange the pictures as <class>/picture or as <signer>/<class>/picture."
_MOST_STRAYS = 5  # charts and previews, beside the folders


def read(tree: Tree, names: Sequence[str], layout: str | None) -> tuple[list[Example | Fault], list[str]]:
    """The examples among these pictures and videos, and the classes whose folders are empty."""
    places = _places(names)
    strays = _strays(places)
    kept = {name: place for name, place in places.items() if name not in strays}
    steps, parts = _shortened(tree, set(kept.values()))
    depths = Counter(len(steps[place]) for place in kept.values() if steps[place])
    if len(depths) > 1:
        shallow, deep = (
            next(n for n in kept if len(steps[kept[n]]) == d) for d in (min(depths), max(depths))
        )
        raise EdgeSignError(f"{tree.source} mixes layouts: it has {shallow} and {deep}. {_REMEDY}")
    if not depths or max(depths) > 2:
        advice = f" {ADVICE}" * bool(tree.ending(TABLES))
        raise EdgeSignError(f"{tree.source} has pictures at {next(iter(kept))}. {_REMEDY}{advice}")
    if layout == "class/signer":
        steps = {place: each[::-1] for place, each in steps.items()}
    elif not layout:
        _refuse_if_reversed(tree, [each for each in steps.values() if len(each) == 2])

    labels = {key(each[-1]) for each in steps.values() if each}
    entries = list[Example | Fault]()
    for name, place in places.items():
        *signer, label = (name in kept and (steps[place] or _class_in_name(name, labels))) or ("",)
        if label:
            entries.append(
                Example(tree.root / name, name, label, signer[0] if signer else None, parts[place])
            )
        else:
            entries.append(Fault(name, f"{name} is in no class's folder."))
    level = -2 if layout == "class/signer" else -1
    parents = {place[:level] for place in steps if steps[place]}
    empty = (tuple(folder.split("/")) for folder in tree.empty_folders)
    return entries, [folder[-1] for folder in empty if folder[:-1] in parents]


def _places(names: Sequence[str]) -> dict[str, Steps]:
    """Each file's folders. A video that is named for its class counts as a folder of frames."""
    folders = {
        folder: tuple(filter(None, folder.split("/"))) for folder in set(map(posixpath.dirname, names))
    }
    places = {name: folders[posixpath.dirname(name)] for name in names}
    if all(suffix(name) in video.SUFFIXES for name in names):
        lettered = _are_signs(map(stem, names)) and not any(stem(name).isdigit() for name in names)
        if len(folders) == 1 or (lettered and not _are_signs(each[-1] for each in folders.values() if each)):
            return {
                name: (*place, re.sub(r"[\W_]+\d+\)?$", "", stem(name))) for name, place in places.items()
            }
    return places


def _strays(places: dict[str, Steps]) -> set[str]:
    outer = {place[:end] for place in set(places.values()) for end in range(len(place))}
    strays = {name for name, place in places.items() if place in outer}
    return strays if len(strays) <= min(_MOST_STRAYS, len(places) // 3) else set()


def _shortened(tree: Tree, places: Collection[Steps]) -> tuple[dict[Steps, Steps], dict[Steps, str | None]]:
    """Each place without the folders that are neither signer nor class, and its part of a split."""
    steps, parts = {place: place for place in places}, dict.fromkeys(places, None)
    level = 0
    while all(len(each) > level for each in steps.values()):
        names = {key(each[level]) for each in steps.values()}
        found = set(map(part_named, names))
        inner = any(len(each) > level + 1 for each in steps.values())
        if len(names) > 1 and None not in found and len(found) > 1:
            parts = {place: part_named(each[level]) for place, each in steps.items()}
            steps = {place: _without(each, level) for place, each in steps.items()}
        elif inner and TRAINING in found and len(found) > 2:
            odd = min(name for name in names if not part_named(name))
            raise EdgeSignError(f"{tree.source} is split into parts, but {odd!r} is none. Move or rename it.")
        elif len(names) == 1 and all(len(each) > level + 1 for each in steps.values()):
            steps = {place: each[:level] + each[level + 1 :] for place, each in steps.items()}
        else:
            level += 1
    # Kaggle doubles folders. With signers named like classes, only some would be doubled.
    if all(len(each) > 1 and key(each[-1]) == key(each[-2]) for each in steps.values()):
        steps = {place: each[:-1] for place, each in steps.items()}
    return steps, parts


def _without(steps: Steps, level: int) -> Steps:
    """Less the folder at `level`, and its doubles."""
    return (*steps[:level], *dropwhile(lambda name: key(name) == key(steps[level]), steps[level:]))


def _refuse_if_reversed(tree: Tree, pairs: list[Steps]) -> None:
    if not pairs:
        return
    outer, inner = ({key(name) for name in names} for names in zip(*pairs, strict=True))
    lettered, numbered = not any(map(str.isdigit, outer)), all(map(str.isdigit, inner))
    if _are_signs(outer) and (not _are_signs(inner) or (lettered and numbered)):
        raise EdgeSignError(
            f"In {tree.source}, {'/'.join(min(pairs))} could be <class>/<signer> or <signer>/<class>. "
            "Choose with --layout class/signer or --layout folders."
        )


def _are_signs(names: Iterable[str]) -> bool:
    return all(is_sign_name(key(name)) for name in names)


def _class_in_name(name: str, labels: Collection[str]) -> Steps:
    """Kaggle's test pictures lie in one folder, as `A_test.jpg`."""
    label = re.split(r"[\W_]", key(stem(name)))[0]
    return (
        (stem(name)[: len(label)],)
        if label in labels and key(stem(name)) != label and not label.isdigit()
        else ()
    )
