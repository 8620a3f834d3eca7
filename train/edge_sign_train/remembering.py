"""Makes memories of hands."""

from collections.abc import Sequence

import keras
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Rgb
from edge_sign_train.hands import Hand
from edge_sign_train.material import Material
from edge_sign_train.memories import Memories
from edge_sign_train.network import predict
from edge_sign_train.views import TRACKED, Viewer

_OF_A_CLASS, _MOST = 32, 4000
_OTHERS = 0.2  # as many again show no sign: other hands, or signs turned far round
_AT_ONCE = 256


def remember(network: keras.Model, material: Material) -> Memories:
    rng = np.random.default_rng(0)
    count = min(_OF_A_CLASS * len({hand.example.label for hand in material.hands}), _MOST)
    hands = [material.hands[each] for each in rng.choice(len(material.hands), count, p=material.odds)]
    others = [*material.non_signs, *material.unlabelled]
    unusual = [
        (others or hands)[each] for each in rng.integers(len(others or hands), size=round(count * _OTHERS))
    ]
    return features_of(network, hands, material.scenes, rng).joined(
        features_of(network, unusual, material.scenes, rng, turned=not others)
    )


def features_of(
    network: keras.Model, hands: Sequence[Hand], scenes: Sequence[Rgb], rng: Generator, turned: bool = False
) -> Memories:
    """One augmented view of each hand."""
    viewer, pooled, directions = Viewer(network.input["crop"].shape[1], scenes, rng), [], []
    for start in range(0, len(hands), _AT_ONCE):
        views = [
            viewer.of_hand(hand, TRACKED, turned * rng.uniform(45, 315))
            for hand in hands[start : start + _AT_ONCE]
        ]
        directions.append(np.array([view.direction for view in views]))
        inputs = {"crop": np.array([view.pixels for view in views]), "direction": directions[-1]}
        pooled.append(predict(network, inputs)["features"].mean(axis=(1, 2), dtype=np.float32))
    return Memories(np.vstack(pooled), np.vstack(directions))
