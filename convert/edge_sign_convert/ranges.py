"""Chooses the range that each tensor's 256 levels cover."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from edge_sign.arrays import Floats

Key = TypeVar("Key")
Range = tuple[float, float]
FLOORS = {"hard_silu": -3.0, "silu": -8.0}
"""Below these an activation gives 0, or nearly, so its input needs no levels there."""

_KEPT = 2048  # values of each tensor from each crop
_SHRINKS = np.geomspace(1, 0.25, 13)


def fitted_ranges(runs: Iterable[Mapping[Key, Floats]], floors: Mapping[Key, float]) -> dict[Key, Range]:
    """For each tensor, the range in which rounding and clipping together do least harm.

    `runs` gives every tensor's values, crop by crop. Rare outliers would otherwise take most of the levels.
    """
    rng, samples, extremes = np.random.default_rng(0), defaultdict(list), defaultdict(list)
    for run in runs:
        for name, tensor in run.items():
            values = tensor.ravel()
            samples[name].append(
                values[rng.integers(len(values), size=_KEPT)] if len(values) > _KEPT else values
            )
            extremes[name].append((values.min(), values.max()))
    ranges = {}
    for name, parts in samples.items():
        low, high = (
            max(min(np.min(extremes[name]), 0), floors.get(name, -np.inf)),
            max(np.max(extremes[name]), 0),
        )
        ranges[name] = _fitted(np.maximum(np.concatenate(parts), low), float(low), float(high))
    return ranges


def _fitted(values: Floats, low: float, high: float) -> Range:
    lows, highs = low * _SHRINKS, high * _SHRINKS
    under, over = values[values < lows[-1]], values[values > highs[-1]]
    # Large values matter more than their share of the squared error says, so clipping is charged tenfold.
    below = 10 * np.square(np.maximum(lows[:, None] - under, 0)).sum(axis=1) / len(values)
    above = 10 * np.square(np.maximum(over - highs[:, None], 0)).sum(axis=1) / len(values)
    harm = ((highs - lows[:, None]) / 255) ** 2 / 12 + below[:, None] + above
    row, column = np.unravel_index(harm.argmin(), harm.shape)
    return float(lows[row]), float(highs[column])
