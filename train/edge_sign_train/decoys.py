"""Finds the places in hand-free pictures that the network takes for a hand.

The runtime searches for a hand by following the network's own landmarks, and so ends on the most
hand-like patch of a room. Crops taken at random almost never show the network such a patch.
"""

from collections.abc import Sequence

import keras
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Rgb
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign_train.recipe import BATCH_SIZE

Decoy = tuple[Rgb, Crop]

_SEARCHES = 12 * BATCH_SIZE
_PASSES = 4
_LEAST_LOGIT = -2.5  # of presence
_SMALLEST = 16  # pixels


def find_decoys(network: keras.Model, backgrounds: Sequence[Rgb], rng: Generator) -> list[Decoy]:
    palms, size = PalmDetector(), network.input["crop"].shape[1]
    searches, decoys = [], []
    for index in rng.integers(len(backgrounds), size=_SEARCHES):
        scene = backgrounds[index]
        right, down = rng.uniform(-0.15, 0.15, 2)
        view = Crop.whole(scene).moved(right, down, rng.uniform(0.5, 1.6))
        searches.append((scene, next(palms.find(scene, view), view.moved(zoom=rng.uniform(0.15, 0.9)))))
    for _ in range(_PASSES):
        crops = np.array([crop.cut(scene, size) for scene, crop in searches], np.float32)
        directions = np.array([crop.direction() for _, crop in searches])
        outputs = network.predict({"crop": crops, "direction": directions}, BATCH_SIZE, verbose=0)
        fooled = zip(searches, outputs["presence"][:, 0] > _LEAST_LOGIT, strict=True)
        decoys += [search for search, taken in fooled if taken and search[1].side >= _SMALLEST]
        searches = [
            (scene, Crop.around(crop.place(landmarks.reshape(21, 3))))
            for (scene, crop), landmarks in zip(searches, outputs["landmarks"], strict=True)
        ]
    return decoys
