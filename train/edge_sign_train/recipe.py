"""The choices that make up a training run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from edge_sign.errors import EdgeSignError

SPLITS = ("auto", "signer", "cluster", "given", "random", "k-fold", "leave-one-signer-out")
CHOICES = {
    "reads": ("hand", "picture"),
    "balance": ("weights", "undersample", "none"),
    "schedule": ("cosine", "plateau", "constant"),
    "augment": ("webcam", "light", "none"),
}
_RANGES = {
    "steps": (1, 10**8),
    "per_class": (1, 10**9),
    "seed": (0, 2**31),
    "size": (32, 512),
    "folds": (1, 100),
    "epochs": (1, 10**5),
    "batch_size": (2, 4096),
    "rate": (1e-9, 1),
    "weight_decay": (0, 10),
    "burst_discount": (0, 1),
    "smoothing": (0, 0.5),
    "patience": (1, 10**5),
    "workers": (1, 256),
}


@dataclass(frozen=True)
class Recipe:
    """Each field is the key of that name in a recipe file; docs/training.md explains them."""

    backbone: str = "hand-lite"
    steps: int | None = None
    teacher: str | None = None
    confirm: bool | None = None
    start: str | None = None
    validate_on: tuple[str, ...] = ()
    backgrounds: tuple[Path, ...] = ()
    hands: tuple[Path, ...] = ()
    non_signs: tuple[Path, ...] = ()
    per_class: int = 600
    credits: Path | None = None
    seed: int = 0
    adapt: str | None = None
    """`from`, in a file and on the command line."""
    reads: str = "hand"
    size: int | None = None
    split: str = "auto"
    folds: int | None = None
    balance: str = "weights"
    burst_discount: float = 0.75
    epochs: int | None = None
    batch_size: int = 32
    rate: float | None = None
    weight_decay: float = 0.01
    smoothing: float = 0.02
    schedule: str = "cosine"
    patience: int | None = None
    augment: str = "webcam"
    freeze: bool = True
    mixed_precision: bool | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        for name, known in CHOICES.items():
            if (given := getattr(self, name)) not in known:
                raise EdgeSignError(f"{name} cannot be {given!r}. Choose from {', '.join(known)}.")
        for name, (low, high) in _RANGES.items():
            if (given := getattr(self, name)) is not None and not low <= given <= high:
                raise EdgeSignError(f"{name} is {given}. Give {low} to {high}.")
        if self.split not in SPLITS and not self.split.lower().endswith(".json"):
            raise EdgeSignError(
                f"There is no split {self.split!r}. Give a run's split.json, or one of {', '.join(SPLITS)}."
            )
        if self.folds == 1:  # which is how an option turns a file's folds off
            object.__setattr__(self, "folds", None)
        if clash := next(self._clashes(), None):
            raise EdgeSignError(clash)

    def _clashes(self) -> Iterator[str]:
        if self.steps and self.epochs:
            yield "Give steps or epochs, and not both."
        if self.validate_on and (self.folds or self.split not in ("auto", "signer")):
            yield "--validate-on makes one split by signer. Omit --split and --folds."
        if self.folds and self.split not in ("auto", "signer", "cluster", "random", "k-fold"):
            yield f"The split {self.split} cannot take a number of folds. Omit --folds."
        if self.adapt and (self.start or self.teacher or self.reads != "hand" or self.hands):
            yield "--from keeps its model's network. Omit --start, --teacher, --reads and --hands."
        if self.confirm and (self.adapt or self.reads != "hand"):
            yield "--confirm is for a new model that follows the hand. Omit it, or --from and --reads."
        if self.reads == "hand" and self.augment != "webcam":
            yield "A model that follows the hand needs all its augmentation. Omit augment, or read pictures."
        if self.reads == "picture" and (self.backgrounds or self.hands or self.non_signs):
            yield "A whole-picture model takes no --backgrounds, --hands or --non-signs. Omit them."

    @property
    def steered(self) -> bool:
        """Whether validation changes the course of training, and so cannot also be the score."""
        return bool(self.patience) or self.schedule == "plateau"

    def steps_for(self, pictures: int, classes: int) -> int:
        if self.epochs:
            return self.epochs * math.ceil(pictures / self.batch_size)
        usual = min(max(40 * pictures // self.batch_size, 40 * classes, 500), 4000)
        return self.steps or (max(usual // 2, 500) if self.confirm else usual)  # the rest go to the confirmer
