"""Which pictures train, and which are held out to validate and calibrate."""

import random
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass

from edge_sign.dataset import Example
from edge_sign.errors import EdgeSignError
from edge_sign.sampling import HELD_OUT, last_of_each_class


@dataclass(frozen=True)
class Split:
    """`signers` are those held out; there are none when the dataset names fewer than two."""

    training: list[Example]
    validation: list[Example]
    signers: tuple[str, ...]


def split(
    examples: Sequence[Example], signers: Sequence[str] = (), seen: Set[str] = frozenset(), seed: int = 0
) -> Split:
    """Hold out the named signers, or else about an eighth of the signers.

    `seen` are signers whom a teacher or a starting model has trained on. They cannot validate.

    With no signers to go by, hold out the last eighth of each class by name: neighbouring files
    tend to be near-identical frames, which a random choice would put on both sides.
    """
    labels = {example.label for example in examples}
    if len(labels) < 2:
        raise EdgeSignError(f"The dataset has one class, {min(labels)!r}. Training needs at least two.")
    known = sorted({example.signer for example in examples if example.signer})
    if unknown := sorted(set(signers) - set(known)):
        raise EdgeSignError(
            f"The dataset has no signer {unknown[0]!r}. It has: {', '.join(known) or 'none'}."
        )
    if known:
        if seen >= set(known) or seen & set(signers):
            raise EdgeSignError(
                f"The teacher or starting model was trained on {min(seen & set(signers or known))!r}, "
                "who therefore cannot validate. Hold out a signer whom it has not seen."
            )
        signers = signers or _choose_signers(examples, known, seen, seed)
        held = {example for example in examples if example.signer in signers}
    else:
        held = last_of_each_class(examples)
    training = [example for example in examples if example not in held]
    if untrained := sorted(labels - {example.label for example in training}):
        raise EdgeSignError(
            f"Holding out for validation leaves no picture of {untrained[0]!r} to train on. "
            "Add pictures of it, or hold out other signers."
        )
    return Split(training, [example for example in examples if example in held], tuple(sorted(signers)))


def _choose_signers(examples: Sequence[Example], known: list[str], seen: Set[str], seed: int) -> list[str]:
    """Choose at random, but never the last signer of a class."""
    signers_of = defaultdict(set)
    for example in examples:
        signers_of[example.label].add(example.signer)
    chosen: list[str] = []
    for signer in random.Random(seed).sample(known, len(known)):
        if signer not in seen and all(signers - {signer, *chosen} for signers in signers_of.values()):
            chosen.append(signer)
    if not chosen:
        raise EdgeSignError(
            "Each signer has a class that no one else has, so none can be held out for validation. "
            "Add a signer who repeats others' classes, or arrange the pictures as <class>/picture."
        )
    return chosen[: max(1, round(len(known) * HELD_OUT))]
