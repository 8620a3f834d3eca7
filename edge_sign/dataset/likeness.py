"""Finds the pictures that are copies of each other, or nearly."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_sign.arrays import Floats, Rgb
from edge_sign.dataset.example import Example, Fault
from edge_sign.dataset.reading import examine, workers_for

ALIKE = 0.95
"""The correlation of two thumbnails from which they are near duplicates.

At 0.95, five of 2,062 pictures of different people before one wall are joined. At 0.9, chains take in
most of some ArASL2018 classes.
"""
_SIDE = 16
_WORTH_A_BAR = 100  # pictures
_MOST_COMPARED = 2500  # pictures of a class, each with each
_BLOCK, _SHUFFLES = 512, 3  # a larger class is compared in blocks of likely neighbours, several times over

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Survey:
    """The examples that could be read, and for each the number of the first that is like it."""

    examples: list[Example]
    copies: Indices
    """The same bytes."""
    clusters: Indices
    """Copies, parts of one video or photograph, and chains of near duplicates within a class."""
    faults: list[Fault]

    def leaks(self, training: Iterable[Example], held: Iterable[Example]) -> list[Example]:
        """The held-out examples whose cluster is also trained on."""
        trained = {self.cluster_of[example.name] for example in training}
        return [example for example in held if self.cluster_of[example.name] in trained]

    @cached_property
    def cluster_of(self) -> dict[str, int]:
        """By the examples' names."""
        return dict(zip((example.name for example in self.examples), self.clusters.tolist(), strict=True))


def survey(examples: Sequence[Example]) -> Survey:
    """Decode every picture once. Time and memory grow in step with their number."""
    read, digests, faults = list[Example](), [], list[Fault]()
    thumbnails = np.empty((len(examples), _SIDE, _SIDE), np.uint8)
    title = "Comparing pictures" if len(examples) > _WORTH_A_BAR else None
    workers = [_fingerprint] * workers_for(len(examples))
    for example, (digest, thumbnail) in examine(examples, workers, faults, title):
        thumbnails[len(read)] = thumbnail
        read.append(example)
        digests.append(digest)
    everything, copies = np.arange(len(read)), _firsts(digests)
    links = [(everything, copies), (everything, _firsts(each.origin or each.name for each in read))]
    classes = defaultdict(list)
    for index, example in enumerate(read):
        classes[example.label].append(index)
    for members in map(np.array, classes.values()):
        shapes = _normalised(thumbnails[members])
        for block in _blocks(shapes):
            links.append((members[block], members[block[_clusters_in(shapes[block])]]))
    return Survey(read, copies, _joined(len(read), *np.concatenate(links, axis=1)), faults)


def _fingerprint(example: Example, picture: Rgb) -> tuple[str, np.ndarray]:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return example.digest(), cv2.resize(grey, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def _firsts(keys: Iterable[Hashable]) -> Indices:
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, index) for index, key in enumerate(keys)], np.intp)


def _normalised(thumbnails: np.ndarray) -> Floats:
    """So that the product of two is their correlation, which brightness and contrast do not change."""
    shapes = thumbnails.astype(np.float32)
    shapes -= shapes.mean(axis=(1, 2), keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=(1, 2), keepdims=True) + 1e-6
    return shapes


def _blocks(shapes: Floats) -> Iterator[Indices]:
    """Neighbours by name, and then the leaves of random projection trees."""
    everything = np.arange(len(shapes))
    if len(shapes) <= _MOST_COMPARED:
        yield everything
        return
    yield from (everything[start : start + _BLOCK + 1] for start in everything[::_BLOCK])
    rng = np.random.default_rng(0)
    symmetric = (shapes + shapes[..., ::-1])[..., : _SIDE // 2].reshape(len(shapes), -1)
    nodes = [everything] * _SHUFFLES
    while nodes:
        node = nodes.pop()
        if len(node) <= _BLOCK:
            yield node
        else:
            first, second = symmetric[rng.choice(node, 2)]
            nodes += np.array_split(node[np.argsort(symmetric[node] @ (first - second))], 2)


def _clusters_in(shapes: Floats) -> Indices:
    """A mirror image counts too, since datasets come with their augmentation."""
    plain, mirrored = (each.reshape(len(shapes), -1) for each in (shapes, shapes[..., ::-1]))
    return _joined(len(shapes), *np.nonzero((plain @ plain.T > ALIKE) | (plain @ mirrored.T > ALIKE)))


def _joined(count: int, these: Indices, those: Indices) -> Indices:
    """For each of `count` nodes, the lowest that these links connect it to."""
    roots = np.arange(count)
    while (apart := roots[these] != roots[those]).any():
        these, those = roots[these[apart]], roots[those[apart]]
        np.minimum.at(roots, np.maximum(these, those), np.minimum(these, those))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots
