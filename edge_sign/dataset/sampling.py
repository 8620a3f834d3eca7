"""Parts of a dataset, taken by position: neighbouring files tend to be near-identical frames."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from edge_sign.dataset.example import Example
from edge_sign.dataset.names import PARTS

K = TypeVar("K", bound=Hashable)
HELD_OUT = 0.12


def spread(examples: Sequence[Example], most: int) -> list[Example]:
    """At most `most` examples, evenly spaced."""
    positions = np.linspace(0, len(examples) - 1, min(most, len(examples)))
    return [examples[index] for index in positions.round().astype(int)]


def thin(examples: Sequence[Example], most: int) -> list[Example]:
    """At most `most` examples of each signer's class, evenly spaced through it."""
    return [example for group in _groups(examples) for example in spread(group, most)]


def last_of_each_class(examples: Sequence[Example]) -> set[Example]:
    """The last eighth by name, and at least one, of each signer's class."""
    return {each for group in _groups(examples) for each in group[-max(1, round(len(group) * HELD_OUT)) :]}


def grouped(examples: Iterable[Example], group: Callable[[Example], K]) -> dict[K, list[Example]]:
    """Groups, and the examples in each, keep their order."""
    groups = defaultdict(list)
    for example in examples:
        groups[group(example)].append(example)
    return dict(groups)


def by_class(examples: Iterable[Example]) -> dict[str, list[Example]]:
    return grouped(examples, lambda example: example.label)


def by_part(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Every part of a split, in order, though it be empty."""
    return {part: [example for example in examples if example.part == part] for part in PARTS}


def _groups(examples: Sequence[Example]) -> Iterable[list[Example]]:
    return grouped(examples, lambda example: (example.signer, example.label)).values()
