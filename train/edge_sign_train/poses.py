"""Teaches the sign head's pose branch from landmarks alone, seen from many new viewpoints."""

from itertools import chain

import keras
import numpy as np
from keras import layers
from numpy.random import Generator

from edge_sign.arrays import Floats
from edge_sign.hand.skeleton import BONES, FINGERS
from edge_sign_train.inventing import Inventor
from edge_sign_train.material import Material
from edge_sign_train.posing import reposed

UNITS = 256
_POSES_PER_STEP = 256
_NON_SIGN_SHARE = 0.3
_GIVEN_SHARE = 0.2  # of non-signs, where any are given; the rest are invented


def _measurements() -> Floats:
    """(65, n): from landmarks and direction to what is easier to learn from, scaled to about 1.

    They are centred points, bones, and gaps between fingertips. All are linear, so they fold
    into the first layer's weights and cost the device nothing.
    """
    joints = np.eye(21)
    tips = [finger[-1] for finger in FINGERS]
    gaps = [(a, b) for a in tips for b in tips if a < b]
    rows = [*(joints - 1 / 21) * 4, *((joints[b] - joints[a]) * 10 for a, b in (*BONES, *gaps))]
    points = np.kron(np.array(rows), np.eye(3)).T
    matrix = np.zeros((65, points.shape[1] + 2), np.float32)
    matrix[:63, :-2], matrix[63:, -2:] = points, np.eye(2) * 2
    return matrix


def _examples(material: Material, count: int, rng: Generator) -> tuple[Floats, np.ndarray]:
    """Poses and their classes, of which no sign is the last."""
    hands = np.array([hand.landmarks for hand in material.hands])
    labels = np.array([material.labels.index(hand.example.label) for hand in material.hands])
    drawn = rng.choice(len(hands), round(count * (1 - _NON_SIGN_SHARE)), p=material.odds)
    inventor, given = Inventor(hands, labels, rng), material.non_signs
    non_signs = (
        given[int(rng.integers(len(given)))].landmarks
        if given and rng.random() < _GIVEN_SHARE
        else inventor.draw()
        for _ in range(count - len(drawn))
    )
    poses = np.array([reposed(shape, rng) for shape in chain(hands[drawn], non_signs)])
    return poses, np.pad(labels[drawn], (0, count - len(drawn)), constant_values=len(material.labels))


def fit_poses(material: Material, steps: int, noise: float, smoothing: float, rng: Generator) -> list[Floats]:
    """Return the two layers' weights. Each logit is relative to that of no sign, which so needs no output.

    `noise`, in crop sides, stands for the error of the landmarks that the branch will be given.
    `smoothing` is the other branch's, so that their logits have one scale and neither outvotes the other.
    """
    measurements, classes = _measurements(), len(material.labels)
    poses, truths = _examples(material, steps * _POSES_PER_STEP // 8, rng)
    first, second = layers.Dense(UNITS, activation="relu"), layers.Dense(classes + 1)
    measure = layers.Lambda(lambda pose: keras.ops.matmul(pose, measurements))
    model = keras.Sequential([layers.GaussianNoise(noise), measure, first, layers.Dropout(0.15), second])
    rate = keras.optimizers.schedules.CosineDecay(4e-3, steps)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=smoothing)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.05), loss, steps_per_execution=16)
    model.fit(
        poses,
        keras.utils.to_categorical(truths, classes + 1),
        batch_size=_POSES_PER_STEP,
        epochs=8,
        verbose=0,
    )
    kernel, bias = first.get_weights()
    return [measurements @ kernel, bias, *(each[..., :-1] - each[..., -1:] for each in second.get_weights())]
