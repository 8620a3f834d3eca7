"""Gathers all that training draws from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_sign.arrays import Rgb
from edge_sign.dataset.example import Example
from edge_sign.dataset.likeness import Survey
from edge_sign.dataset.opening import open_pictures
from edge_sign.dataset.reading import readable
from edge_sign.dataset.sampling import thin
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign.text.alphabets import NOTHING, effect_of
from edge_sign_train.hands import Hand, find_hands
from edge_sign_train.masks import as_scene
from edge_sign_train.plan import Plan
from edge_sign_train.recipe import Recipe
from edge_sign_train.shelf import Shelf

_MOST_UNLABELLED = 5000  # from each source
_MOST_BACKGROUNDS = 1000  # from each source


@dataclass(frozen=True)
class Material:
    labels: tuple[str, ...]
    hands: Sequence[Hand]
    unlabelled: Sequence[Hand]
    non_signs: Sequence[Hand]
    scenes: Sequence[Rgb]
    backgrounds: Sequence[Rgb]
    """The scenes that are known to hold no hand."""
    odds: np.ndarray
    """How often to draw each hand."""
    two_handed: set[str]
    remarks: list[str]


def odds_of(examples: Sequence[Example], found: Survey, recipe: Recipe) -> np.ndarray:
    """How often to draw each. A burst is one signer's pictures of a class or, with no signer, a cluster."""
    bursts = [(each.label, each.signer or found.cluster_of[each.name]) for each in examples]
    sizes = Counter(bursts)
    odds = np.array([sizes[burst] ** -recipe.burst_discount for burst in bursts], float)
    if recipe.balance != "none":
        _, classes = np.unique([example.label for example in examples], return_inverse=True)
        odds /= np.bincount(classes, odds)[classes]
    return odds / odds.sum()


def gather(plan: Plan, examples: Sequence[Example], shelf: Shelf) -> Material:
    """Find the hands of the training examples, and read the recipe's other hands and backgrounds."""
    labels, recipe, backgrounds = plan.labels, plan.recipe, []
    for source in recipe.backgrounds:
        with open_pictures(source) as pictures:
            backgrounds += _backgrounds(pictures)

    found = find_hands(examples, shelf)
    # A class named `nothing` may show a hand at rest, or no hand. The second kind are backgrounds.
    blank = {label for label in labels if effect_of(label) == NOTHING}
    backgrounds += _backgrounds([example for example in found.handless if example.label in blank])
    shown = {hand.example.label for hand in found.hands}
    if empty := sorted({example.label for example in examples} - (blank if shown else set()) - shown):
        raise EdgeSignError(
            f"No training picture of {empty[0]!r} shows a clear hand. Add some, drop it with --label-map, "
            "or train on whole pictures with --reads picture."
        )
    remarks = []
    if handless := [example.name for example in found.handless if example.label not in blank]:
        remarks.append(
            f"Training left out {len(handless)} of {len(examples)} pictures, which show no clear hand."
        )
        note(f"{remarks[-1]} One is {handless[0]}.")
    if found.two_handed:
        remarks.append(f"These signs take two hands: {', '.join(sorted(found.two_handed))}.")
        note(remarks[-1])
    scenes = backgrounds + found.scenes

    unlabelled: list[Hand] = []
    non_signs: list[Hand] = []
    for sources, others in ((recipe.hands, unlabelled), (recipe.non_signs, non_signs)):
        for source in sources:
            with open_pictures(source) as pictures:
                more = find_hands(thin(pictures, _MOST_UNLABELLED), shelf)
            others += more.hands
            scenes += more.scenes
    odds = odds_of([hand.example for hand in found.hands], plan.survey, recipe)
    return Material(
        labels, found.hands, unlabelled, non_signs, scenes, backgrounds, odds, found.two_handed, remarks
    )


def _backgrounds(pictures: Sequence[Example]) -> list[Rgb]:
    return [as_scene(picture, 512) for _, picture in readable(thin(pictures, _MOST_BACKGROUNDS))]
