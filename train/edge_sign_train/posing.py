"""A hand's landmarks as the pose branch takes them."""

import cv2
import numpy as np
from numpy.random import Generator

from edge_sign.arrays import Floats, Landmarks
from edge_sign.hand.crop import Crop, inverse, transform


def posed(landmarks: Landmarks) -> Floats:
    """(65,): the landmarks in their own crop's coordinates, then that crop's direction."""
    return _in_crop(landmarks, Crop.around(landmarks))


def _in_crop(landmarks: Landmarks, crop: Crop) -> Floats:
    inside = transform(landmarks, inverse(crop.to_frame()))
    return np.concatenate([inside.ravel(), crop.direction()])


def reposed(landmarks: Landmarks, rng: Generator) -> Floats:
    """As `posed`, from another viewpoint."""
    turn = cv2.Rodrigues(rng.normal(0, (0.22, 0.28, 0.17)))[0]
    stretch = np.exp(rng.normal(0, (0.06, 0.06, 0.2))) * (rng.choice([-1, 1]), 1, 1)
    moved = ((landmarks - landmarks[0]) * stretch @ turn).astype(np.float32)
    return _in_crop(moved, Crop.around(moved).moved(zoom=rng.uniform(0.9, 1.12), turn=rng.normal(0, 0.08)))
