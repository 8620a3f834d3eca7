"""What a backbone made of its training hands. With these, a sign head can learn more and not forget."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats
from edge_sign.sign.network import softmax, with_no_sign
from edge_sign_train.batches import TEMPERATURE
from edge_sign_train.feeding import Arrays, Batch

_REHEARSED = 4  # memories in a batch, for each new view


@dataclass(frozen=True)
class Memories:
    pooled: Floats
    """(count, channels): the means of feature maps, which hold no picture."""
    directions: Floats

    @property
    def inputs(self) -> Arrays:
        return {"pooled": self.pooled, "direction": self.directions}

    def joined(self, other: "Memories") -> "Memories":
        return Memories(
            np.vstack([self.pooled, other.pooled]), np.vstack([self.directions, other.directions])
        )

    def blended(self, count: int, rng: Generator) -> "Memories":
        """Points on the lines between pairs, mostly near one end: the borders of classes lie on them."""
        these, those = rng.integers(len(self.pooled), size=(2, count))
        share = rng.beta(0.6, 2.5, (count, 1)).astype(np.float32)
        return Memories(
            *(each[these] + (each[those] - each[these]) * share for each in (self.pooled, self.directions))
        )

    def save(self, path: Path) -> None:
        """In 256 levels for each channel."""
        low, step = self.pooled.min(axis=0), np.ptp(self.pooled, axis=0) / 255 + 1e-9
        levels = ((self.pooled - low) / step).round().astype(np.uint8)
        np.savez_compressed(path, levels=levels, low=low, step=step, directions=self.directions)

    @classmethod
    def load(cls, path: Path) -> "Memories":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["levels"] * arrays["step"] + arrays["low"], arrays["directions"])


@dataclass(frozen=True)
class Rehearsal:
    """Batches of new views with their classes, and of memories with the answers that they had."""

    new: Memories
    classes: np.ndarray
    old: Memories
    answers: Floats
    batch_size: int

    def draw(self, rng: Generator, decoys: Floats) -> Batch:
        new = rng.integers(len(self.classes), size=self.batch_size)
        old = rng.integers(len(self.answers), size=self.batch_size * _REHEARSED)
        inputs = {
            name: np.vstack([self.new.inputs[name][new], each[old]]) for name, each in self.old.inputs.items()
        }
        answers = softmax(with_no_sign(self.answers[old]), TEMPERATURE)
        targets = np.vstack(
            [np.arange(answers.shape[1]) == self.classes[new, None], answers], dtype=np.float32
        )
        is_new = (np.arange(len(targets)) < len(new)).astype(np.float32)
        return inputs, {"sign": targets, "distilled": targets}, {"sign": is_new, "distilled": 1 - is_new}
