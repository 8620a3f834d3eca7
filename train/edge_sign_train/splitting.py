"""Chooses which pictures train, and which are held out."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from edge_sign.dataset.example import Example
from edge_sign.dataset.likeness import Survey
from edge_sign.dataset.names import key
from edge_sign.dataset.sampling import HELD_OUT, by_class, by_part, grouped, last_of_each_class
from edge_sign.dataset.split import Split, signers_of
from edge_sign.errors import EdgeSignError
from edge_sign.progress import note
from edge_sign_train.recipe import SPLITS, Recipe

_TENTH = 0.1
_USUAL_FOLDS = 5

Examples = list[Example]


def splits(found: Survey, recipe: Recipe, seen: Set[str] = frozenset()) -> list[Split]:
    """One split, or one for each fold. `seen` are signers whom a teacher or starting model has trained on."""
    if recipe.split not in SPLITS:
        made = [Split.read(Path(recipe.split), found.examples)]
    else:
        made = _Splitter(found, recipe, seen).splits()
    labels = {example.label for example in found.examples}
    for split in made:
        if untrained := sorted(labels - {example.label for example in split.training}):
            held = f" {', '.join(split.signers)}" if split.signers else " pictures"
            raise EdgeSignError(
                f"Holding out{held} leaves no picture of {untrained[0]!r} to train on. "
                "Add pictures of it, drop it with --label-map, or choose another split."
            )
        if not split.validation:
            remedy = "Add some, or use fewer folds" if len(made) > 1 else "Add some"
            raise EdgeSignError(f"There are too few pictures to hold any out. {remedy}.")
    return made


class _Splitter:
    def __init__(self, found: Survey, recipe: Recipe, seen: Set[str]) -> None:
        self._found, self._recipe, self._seen = found, recipe, set(map(key, seen))
        self._rng = random.Random(recipe.seed)
        self._examples = self._undersampled() if recipe.balance == "undersample" else found.examples

    def splits(self) -> list[Split]:
        recipe, everything = self._recipe, self._examples
        method = self._safest() if recipe.split == "auto" else recipe.split
        if method == "given":
            return [self._given()]
        if method == "random":
            rest, test = _parted(everything, self._at_random(everything, _TENTH))
            held = self._dealt(rest, recipe.folds) if recipe.folds else [self._at_random(rest, _TENTH / 0.9)]
            return [Split(method, *_parted(rest, each), test) for each in held]
        if method == "k-fold":
            held = self._dealt(everything, recipe.folds or _USUAL_FOLDS)
        elif method == "cluster":
            held = self._cluster_folds(recipe.folds) if recipe.folds else [self._clusters(everything)]
        else:
            held = self._signer_folds(method)
        return [self._with_validation(method, *_parted(everything, each)) for each in held]

    def _safest(self) -> str:
        """The dataset's own parts unless they leak, else signers where they are known, else clusters."""
        everything, recipe = self._examples, self._recipe
        training, *others = by_part(everything).values()
        held, signers = [each for part in others for each in part], signers_of(everything)
        if (
            training
            and held
            and len(training) + len(held) == len(everything)
            and not (recipe.folds or recipe.validate_on)
        ):
            if signers_of(training) & signers_of(held) or self._found.leaks(training, held):
                note("The dataset's own split leaks, so another is made. `--split given` would keep it.")
            elif {each.label for each in held} <= {each.label for each in training}:
                return "given"
        if recipe.validate_on or (
            len(signers) > 1 and (recipe.folds or self._spare_signers(everything, True))
        ):
            return "signer"
        return "cluster"

    def _given(self) -> Split:
        training, validation, test = by_part(self._examples).values()
        if loose := next((each for each in self._examples if not each.part), None):
            raise EdgeSignError(f"{loose.name} is in no train, valid or test part. Choose another --split.")
        if not (validation or test):
            raise EdgeSignError("The dataset has no valid or test part. Choose another --split.")
        if validation and test:
            return Split("given", training, validation, test)
        return self._with_validation("given", training, validation or test)

    def _with_validation(self, method: str, training: Examples, held: Examples) -> Split:
        """Pictures that steer training cannot also score it, so others are then held out for that."""
        if not self._recipe.steered:
            return Split(method, training, held)
        signers = self._spare_signers(training)
        steering = _of_signers(training, signers) if signers else self._clusters(training)
        return Split(method, *_parted(training, steering), held)

    def _signer_folds(self, method: str) -> list[set[str]]:
        everything, recipe = self._examples, self._recipe
        known = {key(signer): signer for signer in sorted(signers_of(everything))}
        if unknown := [signer for signer in recipe.validate_on if key(signer) not in known]:
            raise EdgeSignError(
                f"The dataset has no signer {unknown[0]!r}. It has: {', '.join(known.values()) or 'none'}."
            )
        if len(known) < 2 and not recipe.validate_on:
            raise EdgeSignError("The dataset names fewer than two signers. Use --split cluster.")
        unseen = [signer for name, signer in known.items() if name not in self._seen]
        if barred := self._seen & set(map(key, recipe.validate_on) if unseen else known):
            raise EdgeSignError(
                f"The teacher or starting model was trained on {known[min(barred)]!r}, "
                "who therefore cannot validate. Hold out a signer whom it has not seen."
            )
        if method == "leave-one-signer-out":
            return [_of_signers(everything, [signer]) for signer in unseen]
        if folds := recipe.folds:
            if folds > len(unseen):
                raise EdgeSignError(f"{len(unseen)} signers cannot make {folds} folds. Give fewer --folds.")
            self._rng.shuffle(unseen)
            return [_of_signers(everything, unseen[fold::folds]) for fold in range(folds)]
        if recipe.validate_on:
            return [_of_signers(everything, [known[key(signer)] for signer in recipe.validate_on])]
        if not (chosen := self._spare_signers(everything)):
            raise EdgeSignError(
                "Each signer has a class that no one else has, so none can be held out. Use --split cluster."
            )
        unsigned = [example for example in everything if not example.signer]  # from a merged dataset
        return [_of_signers(everything, chosen) | self._clusters(unsigned)]

    def _spare_signers(self, examples: Examples, even_if_seen: bool = False) -> list[str]:
        """About an eighth, at random, but never the last signer of a class."""
        known = sorted(signers_of(examples))
        of_classes = [{each.signer for each in members} for members in by_class(examples).values()]
        chosen: list[str] = []
        for signer in random.Random(self._recipe.seed).sample(known, len(known)):
            allowed = even_if_seen or key(signer) not in self._seen
            if allowed and all(signers - {signer, *chosen} for signers in of_classes):
                chosen.append(signer)
        return chosen[: max(1, round(len(known) * HELD_OUT))]

    def _clusters(self, examples: Examples) -> set[str]:
        """About an eighth of each class. One that is a single cluster gives its last pictures, which leak."""
        held: set[str] = set()
        for clusters in self._in_turn(examples):
            size = sum(map(len, clusters))
            wanted, taken = max(1, round(size * HELD_OUT)), list[Example]()
            for cluster in clusters:
                if len(taken) < wanted and len(taken) + len(cluster) <= min(2 * wanted, size - 1):
                    taken += cluster
            if not taken and size > 1:
                taken = min(clusters, key=len) if clusters[1:] else list(last_of_each_class(clusters[0]))
            held |= _names(taken)
        return held

    def _cluster_folds(self, folds: int) -> list[set[str]]:
        held: list[set[str]] = [set() for _ in range(folds)]
        for clusters in self._in_turn(self._examples):
            size, before = sum(map(len, clusters)), 0
            for cluster in clusters if clusters[1:] else ():  # a class's only cluster must train
                held[int(folds * (before + len(cluster) / 2) / size)] |= _names(cluster)
                before += len(cluster)
        return held

    def _in_turn(self, examples: Examples) -> list[list[Examples]]:
        """Each class's clusters by name, from a seeded place on.

        Neighbours by name tend to be one person, at about the same place in every class. So a run of
        clusters comes nearer to a new signer than a random choice of them would.
        """
        clusters = grouped(examples, lambda example: self._found.cluster_of[example.name]).values()
        classes, start = defaultdict(list), self._rng.random()
        for cluster in clusters:
            classes[cluster[0].label].append(cluster)
        return [each[int(start * len(each)) :] + each[: int(start * len(each))] for each in classes.values()]

    def _at_random(self, examples: Examples, share: float) -> set[str]:
        classes = (members for members in by_class(examples).values() if members[1:])
        return _names(
            each
            for members in classes
            for each in self._rng.sample(members, max(1, round(len(members) * share)))
        )

    def _dealt(self, examples: Examples, folds: int) -> list[set[str]]:
        """Stratified folds."""
        deck = [
            each
            for members in by_class(examples).values()
            for each in self._rng.sample(members, len(members))
        ]
        return [_names(deck[fold::folds]) for fold in range(folds)]

    def _undersampled(self) -> Examples:
        everything = self._found.examples
        most = min(self._recipe.per_class, *map(len, by_class(everything).values()))
        kept = _names(
            each for members in by_class(everything).values() for each in self._rng.sample(members, most)
        )
        note(f"Undersampling keeps {most} pictures of each class.")
        return _parted(everything, kept)[1]


def _names(examples: Iterable[Example]) -> set[str]:
    return {example.name for example in examples}


def _of_signers(examples: Examples, signers: Sequence[str]) -> set[str]:
    return _names(example for example in examples if example.signer in signers)


def _parted(examples: Examples, held: Set[str]) -> tuple[Examples, Examples]:
    return [each for each in examples if each.name not in held], [
        each for each in examples if each.name in held
    ]
