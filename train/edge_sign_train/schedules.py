"""How the learning rate changes over a run."""

import math
from collections.abc import Sequence

from edge_sign_train.checkpoints import Check

_MOST_WARMUP = 100  # steps
_PLATEAU_CHECKS, _PLATEAU_CUT = 2, 0.1


def rate_share(schedule: str, step: int, steps: int, curve: Sequence[Check]) -> float:
    """The share of the full rate at a step. It depends on nothing that a checkpoint lacks."""
    if schedule == "cosine":
        warmup = min(_MOST_WARMUP, steps // 10)
        if step < warmup:
            return (step + 1) / warmup
        return (1 + math.cos(math.pi * (step - warmup) / (steps - warmup))) / 2
    share, lowest, waited = 1.0, math.inf, 0
    for loss in map(_loss, curve if schedule == "plateau" else ()):
        waited = 0 if loss < lowest else waited + 1
        lowest = min(lowest, loss)
        if waited == _PLATEAU_CHECKS:
            share, waited = share * _PLATEAU_CUT, 0
    return share


def best_check(curve: Sequence[Check]) -> int:
    """Its index, or -1 before the first."""
    return min(range(len(curve)), key=lambda index: _loss(curve[index]), default=-1)


def _loss(check: Check) -> float:
    return check.training_loss if check.validation_loss is None else check.validation_loss
