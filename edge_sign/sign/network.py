"""The network that reads a sign: edge-sign's own, which also follows the hand, or a user's classifier."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from edge_sign.arrays import Floats, Landmarks, Rgb
from edge_sign.bundle import FINDER, HEAD
from edge_sign.runner import Runner
from edge_sign.runtimes import Model, Names

INPUTS = ("crop", "direction")
OUTPUTS = ("logits", "presence", "landmarks", "features", "hidden")
UPRIGHT = np.array([1, 0], np.float32)
_NONE, _NO_LANDMARKS = np.empty(0, np.float32), np.empty((0, 3), np.float32)


@dataclass(frozen=True, slots=True)
class Outputs:
    """What a network does not give is empty."""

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
    evidence: dict[int, Floats] = field(default_factory=dict, init=False)
    """Grad-CAM's maps by class, kept here because a pass serves several frames."""

    def mirrored(self) -> "Outputs":
        """With left and right exchanged."""
        landmarks = self.landmarks.copy()
        landmarks[:, 0] = 1 - landmarks[:, 0]
        return Outputs(self.logits, self.presence, landmarks, self.features[:, ::-1], self.hidden)


class Network(ABC):
    def __init__(self, model: Model, shape: tuple[int, int]) -> None:
        self.model, self.shape, self.size = model, shape, shape[0]
        self._blank = np.full((*shape, 3), 128, np.uint8)

    @abstractmethod
    def __call__(self, pixels: Rgb, direction: Floats) -> Outputs: ...

    def rehearse(self) -> Outputs:
        """One pass over a blank crop."""
        return self(self._blank, UPRIGHT)


class SignNetwork(Network):
    """A crop in; sign, presence, landmarks and features out."""

    def __call__(self, pixels: Rgb, direction: Floats) -> Outputs:
        logits, presence, landmarks, features, hidden = self.model(pixels, direction)
        present = 0.5 + math.tanh(presence[0] / 2) / 2  # the logistic function, safe from overflow
        return Outputs(logits, present, landmarks.reshape(21, 3), features, hidden)


class Classifier(Network):
    """A picture in; the sign out, and the features if its head can be explained."""

    def __call__(self, pixels: Rgb, direction: Floats) -> Outputs:
        logits, *features = self.model(pixels)
        return Outputs(logits, 1.0, _NO_LANDMARKS, features[0] if features else _NONE, _NONE)


def signature(runner: Runner) -> tuple[Names, Names]:
    """The names of a file's inputs and outputs."""
    manifest = runner.bundle.manifest
    if manifest.reads == "tracked":
        return INPUTS, OUTPUTS
    return ("crop",), ("logits", "features") if HEAD in manifest.sha256 else ("logits",)


def open_network(runner: Runner) -> Network:
    """The runner's file, once it has been held to its manifest."""
    bundle, manifest = runner.bundle, runner.bundle.manifest
    kind = SignNetwork if manifest.reads == "tracked" else Classifier
    network = kind(runner.load(*signature(runner)), manifest.input_shape)
    if len(_trial(network, runner).logits) != len(manifest.labels):
        raise bundle.damaged("its network and its manifest have different numbers of labels")
    return network


def open_finder(runner: Runner) -> Network:
    """The network that follows the hand for a classifier, which cannot do so itself."""
    size = runner.bundle.manifest.finder_size or 0
    network = SignNetwork(runner.load(INPUTS, OUTPUTS, FINDER), (size, size))
    _trial(network, runner)
    return network


def _trial(network: Network, runner: Runner) -> Outputs:
    try:
        return network.rehearse()
    except Exception:  # the runtimes' errors share no other base
        raise runner.bundle.damaged("its network does not take what its manifest says") from None


def with_no_sign(logits: Floats) -> Floats:
    """A rejecting network's logits, and last that of no sign, which they are relative to."""
    return np.concatenate([logits, np.zeros_like(logits[..., :1])], axis=-1)


def softmax(logits: Floats, temperature: float = 1.0) -> Floats:
    """Probabilities along the last axis."""
    odds = np.exp((logits - logits.max(-1, keepdims=True)) / temperature)
    return odds / odds.sum(-1, keepdims=True)
