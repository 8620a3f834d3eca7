"""The desktop GPU baseline: the network alone, at batch 1 and at its best batch."""

from statistics import median
from typing import Any

import numpy as np

from edge_sign.runner import Runner
from edge_sign.runtimes.gpu import GpuModel
from edge_sign.sign.network import UPRIGHT, open_network, signature
from edge_sign.stopwatch import laps

_BATCHES = (1, 8, 32, 128, 512)
_WARM_UP, _SECONDS = 0.2, 0.5


def time_batches(runner: Runner) -> list[dict[str, Any]]:
    """Median milliseconds for a batch, and the pictures a second that those make."""
    network, (inputs, _) = open_network(runner), signature(runner)
    assert isinstance(network.model, GpuModel)
    rng, rows = np.random.default_rng(0), []
    for batch in _BATCHES:
        arrays = (
            rng.integers(256, size=(batch, *network.shape, 3), dtype=np.uint8),
            np.tile(UPRIGHT, (batch, 1)),
        )
        try:
            passes = network.model.passes(arrays[: len(inputs)])
            row: dict[str, Any] = {"batch": batch}
            for name, call in passes._asdict().items():
                laps(call, _WARM_UP, least=3)
                seconds = median(laps(call, _SECONDS, least=10))
                row[name] = {"ms": seconds * 1000, "pictures_per_second": batch / seconds}
        except Exception:  # a batch too large for the GPU's memory, or for the model's graph
            if batch == 1:
                raise
            break
        rows.append(row)
    best = max(rows, key=lambda row: row["with_transfer"]["pictures_per_second"])
    return [rows[0]] if best is rows[0] else [rows[0], best]
