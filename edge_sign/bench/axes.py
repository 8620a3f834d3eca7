"""The scales of the report's plot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    """From the first tick to the last."""

    ticks: Sequence[float]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        """How far along a value lies, from 0 to 1."""
        low, at, high = map(math.log if self.logarithmic else float, (self.ticks[0], value, self.ticks[-1]))
        return (at - low) / (high - low)


def time_axis(values: Sequence[float]) -> Axis:
    low, high = min(values) / 1.05, max(values) * 1.05
    steps = (1, 1.5, 2, 3, 5, 7) if high / low < 20 else (1, 3)
    ticks = [step * 10.0**power for power in range(-3, 6) for step in steps]
    first, last = max(each for each in ticks if each <= low), min(each for each in ticks if each >= high)
    return Axis([each for each in ticks if first <= each <= last], logarithmic=True)


def percent_axis(values: Sequence[float]) -> Axis:
    low, high = min(values) * 100, max(values) * 100
    step = next(step for step in (1, 2, 5, 10, 20) if high - low <= step * 7)
    return Axis([each * step / 100 for each in range(math.floor(low / step), math.ceil(high / step) + 1)])
