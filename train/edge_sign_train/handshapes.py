"""A typical pose for each class, from which the sign can be drawn without anybody's picture."""

from collections.abc import Iterator

import numpy as np

from edge_sign.arrays import Floats, Landmarks
from edge_sign.drawn.clip import still_of
from edge_sign.drawn.signs import Sign
from edge_sign.hand.crop import Crop
from edge_sign.hand.skeleton import palm_size
from edge_sign.recognizer import Recognizer
from edge_sign_train.material import Material

_POSES = 300
_FURTHER_TRIES, _NEIGHBOURS = 12, 20
_LEGIBLE = 0.9
_MIRROR = np.array([-1, 1, 1], np.float32)


def typical_handshapes(material: Material, recognizer: Recognizer) -> Floats:
    """(classes, 21, 3), centred, in crop sides: each class's most typical pose that is read when drawn."""
    rng, odds = np.random.default_rng(0), material.odds
    labels = np.array([hand.example.label for hand in material.hands])
    shapes = np.zeros((len(material.labels), 21, 3), np.float32)  # as `nothing` stays, with no hand in it
    for index, label in enumerate(material.labels):
        share, best = odds * (labels == label), -1.0
        if not share.any() or label in material.two_handed:  # one hand, drawn, would be another sign
            continue
        drawn = rng.choice(len(labels), _POSES, p=share / share.sum())
        for shape in _candidates(np.array([_normalised(material.hands[each].landmarks) for each in drawn])):
            reading = recognizer.read_still(still_of(Sign(label, shape / palm_size(shape))))
            if (legibility := reading.confidence * (reading.label == label)) > best:
                shapes[index], best = shape, legibility
            if best > _LEGIBLE:
                break
    return shapes


def _candidates(poses: Floats) -> Iterator[Landmarks]:
    """The mean of the densest third, and then those of small neighbourhoods, densest first."""
    both = np.concatenate([poses, poses * _MIRROR])
    distances = np.array([np.linalg.norm(both - pose, axis=(1, 2)) for pose in poses])
    nearest = np.argsort(distances)[:, : _POSES // 3]
    nearest = nearest[np.take_along_axis(distances, nearest, 1).sum(axis=1).argsort()]
    for group in (nearest[0], *nearest[:: _POSES // _FURTHER_TRIES, :_NEIGHBOURS]):
        shape = both[group].mean(axis=0)
        # The same hand for every class: the one whose thumb side or fingers lie to the right.
        rightwards = shape[[2, 5, 8], 0].sum() - shape[[0, 17, 17], 0].sum()
        yield shape if rightwards > 0 else shape * _MIRROR


def _normalised(landmarks: Landmarks) -> Landmarks:
    return (landmarks - landmarks.mean(axis=0)) / Crop.around(landmarks).side
