"""Finds the places in hand-free pictures that the network takes for a hand.

The runtime searches for a hand by following the network's own landmarks, and so ends on the most
hand-like patch of a room. Crops taken at random almost never show the network such a patch.
"""

from collections.abc import Sequence

import keras
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats, Rgb
from edge_sign.hand.crop import Crop
from edge_sign.hand.palms import PalmDetector
from edge_sign_train.network import predict

_SEARCHES = 384
_PASSES = 4
_LEAST_LOGIT = -2.5  # of presence
_SMALLEST = 16  # pixels


def find_decoys(network: keras.Model, backgrounds: Sequence[Rgb], rng: Generator) -> Floats:
    """(count, 5): a background's index, and then a crop's centre, side and angle."""
    palms, size = PalmDetector(), network.input["crop"].shape[1]
    searches, decoys = [], []
    for index in rng.integers(len(backgrounds), size=_SEARCHES):
        scene = backgrounds[index]
        right, down = rng.uniform(-0.15, 0.15, 2)
        view = Crop.whole(scene).moved(right, down, rng.uniform(0.5, 1.6))
        searches.append((index, next(palms.find(scene, view), view.moved(zoom=rng.uniform(0.15, 0.9)))))
    for _ in range(_PASSES):
        crops = np.array([crop.cut(backgrounds[index], size) for index, crop in searches])
        directions = np.array([crop.direction() for _, crop in searches])
        outputs = predict(network, {"crop": crops, "direction": directions})
        fooled = zip(searches, outputs["presence"][:, 0] > _LEAST_LOGIT, strict=True)
        decoys += [search for search, taken in fooled if taken and search[1].side >= _SMALLEST]
        searches = [
            (index, Crop.around(crop.place(landmarks.reshape(21, 3))))
            for (index, crop), landmarks in zip(searches, outputs["landmarks"], strict=True)
        ]
    rows = [(index, crop.x, crop.y, crop.side, crop.angle) for index, crop in decoys]
    return np.array(rows, np.float32).reshape(-1, 5)
