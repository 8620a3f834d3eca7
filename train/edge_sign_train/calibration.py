"""Calibrates a model's confidence on held-out pictures."""

import numpy as np

from edge_sign.arrays import Floats
from edge_sign.bundle import Manifest
from edge_sign.evaluation import Evaluation
from edge_sign.sign.network import softmax

ACCEPT_THRESHOLD = 0.8
"""Of calibrated confidence. Most misread letters, and most hands that show no letter, fall short of it."""


def temperature_for(evaluation: Evaluation, manifest: Manifest) -> float:
    """From readings that were made at a temperature of 1."""
    pairs = zip(evaluation.examples, evaluation.readings, strict=True)
    found = [
        (read.probabilities, manifest.labels.index(each.label))
        for each, read in pairs
        if read.label is not None
    ]
    if not found:
        return 1.0
    probabilities, truths = map(np.array, zip(*found, strict=True))
    if manifest.rejects:
        probabilities = np.column_stack([probabilities, (1 - probabilities.sum(axis=1)).clip(1e-7)])
    return fit_temperature(np.log(probabilities + 1e-30), truths)


def fit_temperature(logits: Floats, truths: np.ndarray) -> float:
    """The temperature under which the right answers are likeliest.

    As in Platt scaling, the targets allow for one more error than was seen. Otherwise a small
    set with no errors would make every reading certain.
    """
    count, classes = logits.shape
    targets = np.full(logits.shape, 1 / (count + 2) / (classes - 1))
    targets[np.arange(count), truths] = (count + 1) / (count + 2)
    candidates = np.geomspace(0.25, 8, 121)
    losses = [-(targets * np.log(softmax(logits, float(each)) + 1e-30)).sum() for each in candidates]
    return round(float(candidates[np.argmin(losses)]), 3)
