"""What a run teaches, and from what: a module for each kind of run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
from sklearn.metrics import accuracy_score, log_loss

from edge_sign.arrays import Floats
from edge_sign.bundle import WEIGHTS
from edge_sign.dataset.example import Example
from edge_sign.dataset.sampling import spread, thin
from edge_sign.dataset.split import Split
from edge_sign.progress import note
from edge_sign.recognizer import Recognizer
from edge_sign.sign.network import softmax
from edge_sign_train.backbones import BACKBONES
from edge_sign_train.feeding import Arrays, Source
from edge_sign_train.hardware import Hardware
from edge_sign_train.network import HAND_LAYERS, Architecture, load_weights, predict
from edge_sign_train.plan import Plan
from edge_sign_train.shelf import Shelf

_MOST_CHECKED, _MOST_STEERING = 400, 1000  # validation pictures, which each check reads again
_MOST_CHECKED_BYTES = 150 * 10**6


class Course(ABC):
    """A subclass's `prepare` sets the fields that are declared here."""

    trainer: keras.Model
    """It shares the network's layers. Its outputs are what the losses take, and one is `sign`."""
    losses: Mapping[str, keras.Loss]
    pictures: int
    """How many it learns from."""
    checked: tuple[Arrays, np.ndarray]
    """The network's inputs for validation, and their classes."""
    loss_weights: Mapping[str, float] | None = None

    def __init__(self, plan: Plan, split: Split, shelf: Shelf, hardware: Hardware) -> None:
        self.plan, self.recipe = plan, plan.recipe
        recipe = self.recipe
        self.architecture = Architecture(
            recipe.backbone, len(plan.labels), recipe.size, recipe.reads == "hand", recipe.freeze
        )
        self.rate = BACKBONES[recipe.backbone].rate
        self.decoys: Floats = np.empty((0, 5), np.float32)
        self.remarks: list[str] = []
        """What the model card and the report should say of its pictures."""
        with hardware.placing():
            self.network = self.architecture.build(hardware.mixed)
            self.initialise()
            self.trainer = self.build_trainer()
        kept = thin(split.training, recipe.per_class)
        if len(kept) < len(split.training):
            note(f"Using {len(kept)} of {len(split.training)} pictures, evenly spaced; see --per-class.")
        most = min(
            _MOST_STEERING if recipe.steered else _MOST_CHECKED,
            _MOST_CHECKED_BYTES // 3 // self.architecture.side**2,
        )
        self.prepare(kept, spread(split.validation, most), shelf)

    def initialise(self) -> None:
        """Give the network its first weights. A starting model with other classes gives no sign head."""
        start = self.plan.start
        if start:
            alike = (
                start.manifest.labels == self.plan.labels
                and (start.manifest.reads == "tracked") == self.architecture.tracks
            )
            if start.manifest.reads != "tracked" and self.architecture.tracks:
                BACKBONES[self.recipe.backbone].load(self.network)
            load_weights(self.network, start.file(WEIGHTS), None if alike else HAND_LAYERS)
        else:
            BACKBONES[self.recipe.backbone].load(self.network)

    @abstractmethod
    def build_trainer(self) -> keras.Model: ...

    @abstractmethod
    def prepare(self, training: list[Example], validation: list[Example], shelf: Shelf) -> None:
        """Read the pictures."""

    @abstractmethod
    def source(self) -> Source: ...

    @abstractmethod
    def write_own(self, folder: Path, network: keras.Model) -> dict[str, Any]:
        """Write the files that only this kind of model has, and return its fields of the manifest."""

    def handshapes(self, recognizer: Recognizer) -> Floats | None:
        return None

    def steps(self) -> int:
        return self.recipe.steps_for(self.pictures, len(self.plan.labels))

    def begin(self) -> None:  # noqa: B027
        """Whatever is learned before the first step. A resumed run has it in its checkpoint."""

    def before(self, step: int) -> None:  # noqa: B027
        """Called before each step."""

    def validate(self) -> tuple[float | None, float | None]:
        """The loss and the accuracy."""
        inputs, truths = self.checked
        if not len(truths):
            return None, None
        chances = softmax(predict(self.network, inputs)["logits"].astype(np.float64))
        loss = log_loss(truths, chances, labels=range(chances.shape[1]))
        return float(loss), float(accuracy_score(truths, chances.argmax(axis=1)))
