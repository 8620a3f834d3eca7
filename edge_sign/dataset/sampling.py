"""Parts of a dataset, taken by position: neighbouring files tend to be near-identical frames."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from edge_sign.dataset.example import Example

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


def _groups(examples: Sequence[Example]) -> list[list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.signer, example.label].append(example)
    return list(groups.values())
