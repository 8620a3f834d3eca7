"""Real crops, as the runtime would cut them, and varied as a tracker and a webcam vary them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from edge_sign.arrays import Floats, Rgb
from edge_sign.bundle import Manifest
from edge_sign.camera.lighting import photographed
from edge_sign.dataset.example import Example
from edge_sign.dataset.reading import readable
from edge_sign.errors import EdgeSignError
from edge_sign.hand.crop import Crop
from edge_sign.progress import track
from edge_sign.recognizer import Recognizer
from edge_sign.sign.framing import pixels_of

_MOST_PICTURES = 600
_MOST_BYTES = 300e6
_STRAY_SHARE = 0.12  # crops that are loose or off the hand, as a search for it makes


@dataclass(frozen=True)
class Crops:
    """They lie in a file, so that handing them to another process copies nothing."""

    path: Path
    directions: Floats
    inputs: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.directions)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """(count, height, width, 3)."""
        return np.load(self.path, mmap_mode="r")

    def __iter__(self) -> Iterator[tuple[Rgb, Floats]]:
        return zip(map(np.array, self.pixels), self.directions, strict=True)

    def feeds(self, most: int) -> list[dict[str, NDArray[Any]]]:
        """Batches of one, by input name."""
        batches = ((pixels[None], direction[None]) for pixels, direction in islice(self, most))
        return [dict(zip(self.inputs, batch, strict=False)) for batch in batches]


def cut_crops(recognizer: Recognizer, examples: Sequence[Example], count: int, path: Path) -> Crops:
    """About `count` crops in random order, from pictures spread over the examples."""
    manifest, rng = recognizer.runner.bundle.manifest, np.random.default_rng(0)
    count = min(count, int(_MOST_BYTES / 3 / np.prod(manifest.input_shape)))
    chosen = [examples[index] for index in rng.permutation(len(examples))[: min(count, _MOST_PICTURES)]]
    views = []
    for _, picture in readable(track(chosen, "Cutting crops", len(chosen))):
        if crop := recognizer.read_still(picture).crop:
            views += [_view(manifest, picture, crop, rng) for _ in range(count // len(chosen))]
    if not views:
        raise EdgeSignError("The model finds no hand in the dataset's pictures. Give pictures of its signs.")
    pixels, directions = zip(*(views[index] for index in rng.permutation(len(views))), strict=True)
    with path.open("wb") as file:
        np.save(file, np.array(pixels))
    return Crops(
        path, np.array(directions), ("crop", "direction") if manifest.reads == "tracked" else ("crop",)
    )


def _view(manifest: Manifest, picture: Rgb, crop: Crop, rng: Generator) -> tuple[Rgb, Floats]:
    stray = manifest.reads == "tracked" and rng.random() < _STRAY_SHARE
    shift, zoom, turn = (0.5, 0.4, 1.0) if stray else (0.025, 0.05, 0.08)
    right, down = rng.normal(0, shift, 2)
    crop = crop.moved(right, down, np.exp(rng.normal(0, zoom)), rng.normal(0, turn))
    mirrored = manifest.reads == "tracked" and rng.random() < 0.5  # a classifier may know only one hand
    pixels = np.ascontiguousarray(pixels_of(manifest, picture, crop)[:, :: -1 if mirrored else 1])
    if rng.random() < 0.5:
        pixels = photographed(pixels, rng, sharp=min(manifest.input_shape) >= 96)
    return pixels, crop.direction(mirrored)
