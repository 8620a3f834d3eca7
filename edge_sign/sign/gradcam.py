"""Grad-CAM with no gradients.

The sign head pools the feature map and applies dense layers. So a class's gradient is the same at
every cell of the map: the product of the layers' weights and their activations' slopes. That is
exactly Grad-CAM's weight for each channel.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edge_sign.arrays import Floats, Heatmap
from edge_sign.sign.network import Outputs


class Activation(NamedTuple):
    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], np.ndarray]


def _logistic(x: Floats) -> np.ndarray:
    return 0.5 + np.tanh(x / 2) / 2


ACTIVATIONS = {
    "linear": Activation(lambda x: x, np.ones_like),
    "relu": Activation(lambda x: np.maximum(x, 0), lambda x: x > 0),
    "relu6": Activation(lambda x: x.clip(0, 6), lambda x: (x > 0) & (x < 6)),
    "tanh": Activation(np.tanh, lambda x: 1 - np.tanh(x) ** 2),
    "silu": Activation(lambda x: x * _logistic(x), lambda x: _logistic(x) * (1 + x * _logistic(-x))),
    "hard_silu": Activation(
        lambda x: x * (x / 6 + 0.5).clip(0, 1), lambda x: np.where(abs(x) < 3, x / 3 + 0.5, x > 0)
    ),
}


class Dense(NamedTuple):
    weights: Floats
    """(outputs, inputs)."""
    bias: Floats
    activation: str = "linear"


@dataclass(frozen=True)
class GradCam:
    layers: tuple[Dense, ...]
    """From the pooled features to the logits."""

    @classmethod
    def load(cls, path: Path) -> "GradCam":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(
                tuple(
                    Dense(arrays[f"weights{index}"].astype(np.float32), arrays[f"bias{index}"], str(name))
                    for index, name in enumerate(arrays["activations"])
                )
            )

    def save(self, path: Path) -> None:
        arrays = {"activations": np.array([layer.activation for layer in self.layers])}
        for index, layer in enumerate(self.layers):
            arrays[f"weights{index}"] = np.ascontiguousarray(layer.weights, np.float16)
            arrays[f"bias{index}"] = layer.bias.astype(np.float32)
        np.savez(path, allow_pickle=False, **arrays)

    def sums(self, features: Floats) -> list[Floats]:
        """What each layer sums to, before its activation. The last are the logits."""
        sums, x = [], features.mean(axis=(0, 1))
        for layer in self.layers:
            sums.append(layer.weights @ x + layer.bias)
            x = ACTIVATIONS[layer.activation].value(sums[-1])
        return sums

    def evidence(self, outputs: Outputs, index: int) -> Floats:
        """(rows, columns): how much each cell of the crop adds to class `index`, or takes from it."""
        if index not in outputs.evidence:
            outputs.evidence[index] = self._evidence(outputs, index)
        return outputs.evidence[index]

    def _evidence(self, outputs: Outputs, index: int) -> Floats:
        sums = [outputs.hidden] if outputs.hidden.size else self.sums(outputs.features)[:-1]
        gradient = self.layers[-1].weights[index]
        for layer, total in zip(self.layers[-2::-1], reversed(sums), strict=True):
            gradient = (gradient * ACTIVATIONS[layer.activation].slope(total)) @ layer.weights
        return outputs.features @ gradient


def heatmap_of(evidence: Floats) -> Heatmap:
    """The evidence in favour, from 0 to 1."""
    heat = np.maximum(evidence, 0)
    return np.asarray(heat / (heat.max() or 1), np.float32)
