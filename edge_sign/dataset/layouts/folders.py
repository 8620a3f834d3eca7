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
_NUMBERING = re.compile(r"(?<=[^\W_])([\W_]+(\d+\)?|test|train)|(?<=\D)\d+)$", re.IGNORECASE)
_MOST_STRAYS = 5  # charts and previews, beside the folders


def read(tree: Tree, names: Sequence[str], layout: str | None) -> tuple[list[Example | Fault], list[str]]:
    """The examples among these pictures and videos, and the classes whose folders are empty."""
    places, strays = _places(tree, names, layout)
    kept = {name: place for name, place in places.items() if name not in strays}
    steps, parts = _shortened(tree, set(kept.values()), chosen=bool(layout))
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
        # Kaggle's test pictures lie in one folder, beside the training classes.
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


def _places(tree: Tree, names: Sequence[str], layout: str | None) -> tuple[dict[str, Steps], set[str]]:
    """Each file's folders, and the strays. A file that is named for its class has that as its last folder."""
    folders = {
        folder: tuple(filter(None, folder.split("/"))) for folder in set(map(posixpath.dirname, names))
    }
    places = {name: folders[posixpath.dirname(name)] for name in names}
    strays = _strays(places)
    kept = {name: place for name, place in places.items() if name not in strays}
    if layout == "names" or (not layout and _named_for_classes(tree, kept)):
        places |= {name: (*place, _bare(name)) for name, place in kept.items()}
    return places, strays


def _named_for_classes(tree: Tree, places: dict[str, Steps]) -> bool:
    folders = {place[-1] if place else "" for place in places.values()}
    if any(_are_signs([folder]) for folder in folders):
        return False
    stems = {(place, key(_bare(name))) for name, place in places.items()}
    words = {word for _, word in stems}
    if len(words) < 2:
        return False
    lettered = _are_signs(words) and not any(map(str.isdigit, words))
    videos = all(suffix(name) in video.SUFFIXES for name in places)
    if folders == {""} or all(map(part_named, folders)):
        return videos or lettered
    if lettered and (videos or len(folders) == 1):
        return True
    repeated = len(folders) == 1 or len(stems) >= 2 * len(words)
    if lettered or (videos and repeated and not any(map(str.isdigit, words))):
        raise EdgeSignError(
            f"In {tree.source}, the class of {next(iter(places))} could be its folder or its name. "
            "Choose with --layout folders or --layout names."
        )
    return False


def _bare(name: str) -> str:
    """A file's name without its number or its part: `A` for `A_01.mp4`, `A (2).jpg` or `A_test.jpg`."""
    return _NUMBERING.sub("", stem(name))


def _strays(places: dict[str, Steps]) -> set[str]:
    outer = {place[:end] for place in set(places.values()) for end in range(len(place))}
    strays = {name for name, place in places.items() if place in outer}
    return strays if len(strays) <= min(_MOST_STRAYS, len(places) // 3) else set()


def _shortened(
    tree: Tree, places: Collection[Steps], chosen: bool
) -> tuple[dict[Steps, Steps], dict[Steps, str | None]]:
    """Each place without the folders that are neither signer nor class, and its part of a split."""
    steps, parts = {place: place for place in places}, dict.fromkeys(places, None)
    level = 0
    while all(len(each) > level for each in steps.values()):
        written = {each[level] for each in steps.values()}
        names = set(map(key, written))
        found = set(map(part_named, written))
        inner = any(len(each) > level + 1 for each in steps.values())
        if len(names) > 1 and None not in found and len(found) > 1:
            parts = {place: part_named(each[level]) for place, each in steps.items()}
            steps = {place: _without(each, level) for place, each in steps.items()}
        elif inner and {TRAINING, None} <= found and not chosen:
            odd = min(name for name in written if not part_named(name))
            raise EdgeSignError(
                f"{tree.source} is split into parts, but {odd!r} is none. "
                "Rename it or, if these are signers, give --layout folders."
            )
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
    return all(
        is_sign_name(re.sub(r"^(letter|sign|class|digit)[\W_]*(?=.)", "", key(name))) for name in names
    )


def _class_in_name(name: str, labels: Collection[str]) -> Steps:
    return (_bare(name),) if key(_bare(name)) in labels and not stem(name).isdigit() else ()
