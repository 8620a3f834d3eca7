"""Draws batches ahead of the network."""

import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Lock
from typing import Protocol

import cv2
import numpy as np
from loky import ProcessPoolExecutor

from edge_sign.arrays import Floats

Arrays = dict[str, np.ndarray]
Batch = tuple[Arrays, Arrays, Arrays]
"""Inputs, targets, and each example's weight in each loss."""


class Source(Protocol):
    """It must pickle, and import no Keras, since worker processes get a copy."""

    def draw(self, rng: np.random.Generator, decoys: Floats) -> Batch: ...


_source: Source


@contextmanager
def feed(
    source: Source, seed: int, first: int, decoys: Callable[[], Floats], workers: int = 1
) -> Iterator[Iterator[Batch]]:
    """Batches from step `first` on, for as long as the block lasts, since frameworks read ahead.

    A step's batch depends on the seed and the step, and not on who drew it or on any earlier batch.
    """
    pool = (
        ProcessPoolExecutor(workers, initializer=_adopt, initargs=(source,))
        if workers > 1
        else ThreadPoolExecutor(1)
    )
    draw, pending, lock, is_open = _draw if workers > 1 else source.draw, deque[Future[Batch]](), Lock(), True

    def batches() -> Iterator[Batch]:
        for step in count(first):
            with lock:  # the framework reads from a thread of its own
                if not is_open:
                    return
                pending.append(pool.submit(draw, np.random.default_rng([seed, step]), decoys()))
            if len(pending) > workers:
                yield pending.popleft().result()

    with pool:
        try:
            yield batches()
        finally:
            with lock:
                is_open = False


def _adopt(source: Source) -> None:
    global _source
    _source = source
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the trainer's to handle


def _draw(rng: np.random.Generator, decoys: Floats) -> Batch:
    return _source.draw(rng, decoys)
