"""Times a call, over and over."""

import time
from collections.abc import Callable


def laps(call: Callable[[], object], seconds: float, least: int) -> list[float]:
    """Each call's duration in seconds, for at least that long and at least that many calls."""
    durations: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(durations) < least:
        call()
        durations.append(time.perf_counter() - start)
    return durations
