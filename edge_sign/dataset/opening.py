"""Opens one dataset, or several as one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_sign.camera import pictures, video
from edge_sign.dataset import layouts
from edge_sign.dataset.clips import frames_of
from edge_sign.dataset.data import Data, DataLike
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.labels import LabelMap
from edge_sign.dataset.names import key, part_named, spellings
from edge_sign.dataset.tree import Tree, suffix
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note_each

MOST_CLASSES = 2000


@dataclass(frozen=True)
class Dataset:
    examples: list[Example]
    """In natural order."""
    faults: list[Fault]
    """Files that gave no example. Whether a picture can be decoded shows only once it is read."""
    empty_classes: list[str]
    layouts: list[str]


@contextmanager
def open_dataset(data: DataLike) -> Iterator[Dataset]:
    """A zip's files and a video's frames last until the block ends.

    >>> with open_dataset("digits.zip") as dataset:  # doctest: +SKIP
    ...     print(dataset.examples[0].label, dataset.examples[0].picture().shape)
    """
    data = Data.of(data)
    label_map = LabelMap.read(Path(data.label_map)) if data.label_map else LabelMap()
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        dataset = _merged(data, label_map, Path(scratch))
        note_each("Left out", [fault.message for fault in dataset.faults])
        if not dataset.examples:
            raise EdgeSignError(f"{data.name} has no labelled picture left. Check its labels and the map.")
        if (classes := len({example.label for example in dataset.examples})) > MOST_CLASSES:
            raise EdgeSignError(f"{data.name} has {classes} classes, over {MOST_CLASSES}. Check its layout.")
        yield dataset


@contextmanager
def open_pictures(source: Path) -> Iterator[list[Example]]:
    """Yield the pictures of a folder or zip in any layout, unlabelled."""
    with TemporaryDirectory(prefix="edge-sign-") as scratch:
        tree = Tree(source, Path(scratch))
        yield [Example(tree.root / name, name) for name in tree.ending(pictures.SUFFIXES)]


def _merged(data: Data, label_map: LabelMap, scratch: Path) -> Dataset:
    examples, faults, empty, found, unused = [], [], [], [], dict(label_map.rules)
    for source, prefix, part in zip(data.paths, _prefixes(data.paths), _parts(data.paths), strict=True):
        listing = layouts.read(Tree(source, scratch), data.layout)
        found.append(listing.layout)
        labels = {each.label for each in listing.entries if isinstance(each, Example)}
        renamed = {label: label for label in (*labels, *listing.empty_classes)}
        for label in renamed:
            if rule := label_map.rule_for(label, source):
                renamed[label] = label_map.rules[rule]
                unused.pop(rule, None)
        empty += [renamed[label] for label in listing.empty_classes if renamed[label]]
        for entry in listing.entries:
            if isinstance(entry, Example) and not renamed[entry.label]:
                continue
            is_clip = isinstance(entry, Example) and suffix(entry.name) in video.SUFFIXES
            for each in frames_of(entry, scratch) if isinstance(entry, Example) and is_clip else [entry]:
                if isinstance(each, Fault):
                    faults.append(Fault(prefix + each.name, prefix + each.message))
                elif prefix or renamed[each.label] != each.label:
                    origin = each.origin and prefix + each.origin
                    name, label = prefix + each.name, renamed[each.label]
                    examples.append(
                        replace(each, name=name, label=label, origin=origin, part=each.part or part)
                    )
                else:
                    examples.append(each)
    note_each("The label map has a class that the dataset lacks", [label for label, _ in unused])
    present = {key(example.label) for example in examples}
    return Dataset(
        _spelled_alike(examples),
        faults,
        sorted({label for label in spellings(empty).values() if key(label) not in present}),
        list(dict.fromkeys(found)),
    )


def _parts(sources: list[Path]) -> list[str | None]:
    """`train.zip` and `test.zip`, given together, are a ready-made split."""
    parts = [part_named(source.resolve().stem) for source in sources]
    return parts if len(set(parts) - {None}) > 1 else [None] * len(parts)


def _prefixes(sources: list[Path]) -> list[str]:
    """What keeps the examples of merged datasets apart by name."""
    names = [source.resolve().name for source in sources]
    if len(set(names)) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, 1)]
    return [f"{name}/" for name in names] if len(names) > 1 else [""]


def _spelled_alike(examples: list[Example]) -> list[Example]:
    """One signer's `a` is another's `A`, and `Ada` is `ada`."""
    labels = spellings(example.label for example in examples)
    signers = spellings(example.signer for example in examples if example.signer)
    if all(name == spelled for names in (labels, signers) for name, spelled in names.items()):
        return examples
    return [
        replace(each, label=labels[each.label], signer=signers.get(each.signer or "")) for each in examples
    ]
