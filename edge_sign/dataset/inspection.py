"""Says what a dataset holds, and what is wrong with it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from edge_sign.camera.pictures import natural_order
from edge_sign.dataset.data import DataLike
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.likeness import Survey, survey
from edge_sign.dataset.names import PARTS
from edge_sign.dataset.opening import open_dataset
from edge_sign.dataset.sampling import by_part, spread
from edge_sign.dataset.sheet import write_sheet
from edge_sign.dataset.split import signers_of
from edge_sign.evaluation import score
from edge_sign.recognizer import Recognizer
from edge_sign.text.alphabets import NOTHING, effect_of

HAND_SAMPLE = 500


@dataclass(frozen=True)
class Leak:
    """What a later part of a ready-made split shares with an earlier one."""

    source: str
    part: str
    pictures: list[str]
    """Those of `part` that have a duplicate or a near duplicate in `source`."""
    signers: list[str]


@dataclass(frozen=True)
class Inspection:
    """Counts are of the pictures that could be read. Pictures go by their names in the dataset."""

    layouts: list[str]
    classes: dict[str, int]
    signers: dict[str, int]
    parts: dict[str, int]
    copies: list[list[str]]
    """Each set of files with the same bytes."""
    two_labels: list[list[str]]
    """Those sets whose labels differ."""
    clusters: int
    faults: list[Fault]
    searched: int
    no_hand: list[str]
    """Of the `searched` pictures, those in which the `asl` starter finds no hand."""
    leaks: list[Leak]

    @property
    def images(self) -> int:
        return sum(self.classes.values())

    @property
    def duplicates(self) -> int:
        """Exact copies beyond the first."""
        return sum(len(names) - 1 for names in self.copies)

    @property
    def near_duplicates(self) -> int:
        """Pictures beyond the first of their cluster, that are no exact copies."""
        return self.images - self.duplicates - self.clusters

    @property
    def balance(self) -> float:
        """The smallest class over the largest."""
        return min(self.classes.values()) / max(1, *self.classes.values())


def inspect(data: DataLike, sheet: Path | None = None, sample: int = HAND_SAMPLE) -> Inspection:
    """Look for hands in `sample` pictures, and for all else in every one. `sheet` names a contact sheet.

    >>> inspect("digits.zip").duplicates  # doctest: +SKIP
    0
    """
    with open_dataset(data) as dataset:
        found = survey(dataset.examples)
        examples, copies = found.examples, _copies(found)
        two_labels = [each for each in copies if len({example.label for example in each}) > 1]
        searched = spread([each for each in examples if effect_of(each.label) != NOTHING], sample)
        no_hand = _without_a_hand(searched)
        leaks = _leaks(found)
        classes = Counter(dict.fromkeys([*dataset.empty_classes, *(e.label for e in dataset.examples)], 0))
        classes.update(example.label for example in examples)
        if sheet:
            leaked = {name for leak in leaks for name in leak.pictures}
            doubtful = {
                "Two labels": [example for each in two_labels[:6] for example in (each[0], each[-1])],
                "No hand": no_hand,
                "Leaked": [example for example in examples if example.name in leaked],
            }
            write_sheet(sheet, _sorted(classes), examples, doubtful)
    return Inspection(
        layouts=dataset.layouts,
        classes=_sorted(classes),
        signers=_sorted(Counter(example.signer for example in examples if example.signer)),
        parts={part: len(members) for part, members in by_part(examples).items() if members},
        copies=[[example.name for example in each] for each in copies],
        two_labels=[[example.name for example in each] for each in two_labels],
        clusters=len(np.unique(found.clusters)),
        faults=[*dataset.faults, *found.faults],
        searched=len(searched),
        no_hand=[example.name for example in no_hand],
        leaks=leaks,
    )


def _sorted(counts: Counter[str]) -> dict[str, int]:
    return {name: counts[name] for name in sorted(counts, key=natural_order)}


def _copies(found: Survey) -> list[list[Example]]:
    later = defaultdict(list)
    for index in np.flatnonzero(found.copies != np.arange(len(found.copies))):
        later[found.copies[index]].append(found.examples[index])
    return [[found.examples[first], *others] for first, others in later.items()]


def _without_a_hand(examples: list[Example]) -> list[Example]:
    if not examples:
        return []
    (result,) = score([Recognizer("asl")], examples, quiet=True)
    return [each for each, reading in zip(result.examples, result.readings, strict=True) if not reading.label]


def _leaks(found: Survey) -> list[Leak]:
    parts = by_part(found.examples)
    leaks = []
    for source, part in combinations(filter(parts.get, PARTS), 2):
        pictures = [example.name for example in found.leaks(parts[source], parts[part])]
        first, second = signers_of(parts[source]), signers_of(parts[part])
        if pictures or first & second:
            leaks.append(Leak(source, part, pictures, sorted(first & second)))
    return leaks
