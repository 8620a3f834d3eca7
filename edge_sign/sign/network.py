"""The one network that runs on every frame: a crop in; sign, presence, landmarks and features out."""

import math
from dataclasses import dataclass

import numpy as np

from edge_sign.arrays import Floats, Landmarks, Rgb
from edge_sign.bundle import Bundle
from edge_sign.litert import LiteRt

INPUTS = ("crop", "direction")
OUTPUTS = ("logits", "presence", "landmarks", "features", "hidden")


@dataclass(frozen=True, slots=True)
class Outputs:
    logits: Floats
    """(classes,), before calibration."""
    presence: float
    """0 to 1: whether the crop holds a hand."""
    landmarks: Landmarks
    """In crop coordinates."""
    features: Floats
    """(rows, columns, channels): the last feature map."""
    hidden: Floats
    """(units,): the sign head's hidden layer, after its ReLU."""


class SignNetwork:
    """A bundle's network on LiteRT."""

    def __init__(self, bundle: Bundle, threads: int = 1) -> None:
        self.size = bundle.manifest.input_size
        try:
            self._model = LiteRt(bundle.export("tflite"), threads, INPUTS, OUTPUTS)
            trial = self(np.zeros((self.size, self.size, 3), np.uint8), np.zeros(2, np.float32))
        except (ValueError, TypeError, KeyError, RuntimeError):
            raise bundle.damaged("its network does not take what its manifest says") from None
        if len(trial.logits) != len(bundle.manifest.labels):
            raise bundle.damaged("its network and its manifest have different numbers of labels")

    def __call__(self, pixels: Rgb, direction: Floats) -> Outputs:
        logits, presence, landmarks, features, hidden = self._model(pixels, direction)
        present = 0.5 + math.tanh(presence[0] / 2) / 2  # the logistic function, safe from overflow
        return Outputs(logits, present, landmarks.reshape(21, 3), features, hidden)


def softmax(logits: Floats, temperature: float = 1.0) -> Floats:
    """Probabilities along the last axis."""
    odds = np.exp((logits - logits.max(-1, keepdims=True)) / temperature)
    return odds / odds.sum(-1, keepdims=True)
