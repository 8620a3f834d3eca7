"""Scores a bundle on held-out pictures through the real runtime, and calibrates its confidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_sign.arrays import Floats
from edge_sign.bundle import Bundle
from edge_sign.dataset import Example, readable
from edge_sign.hand.tracker import Tracker
from edge_sign.progress import track
from edge_sign.sign.network import SignNetwork, softmax


@dataclass(frozen=True)
class Validation:
    """Accuracy is from the raw picture: a hand that is not found is an error."""

    count: int
    accuracy: float
    by_signer: dict[str, float]
    temperature: float


def validate(bundle: Bundle, examples: Sequence[Example]) -> Validation:
    manifest = bundle.manifest
    tracker = Tracker(SignNetwork(bundle), manifest.presence_threshold)
    logits, truths = [], []
    right: dict[str | None, list[bool]] = {}
    for example, picture in readable(track(examples, "Validating", len(examples))):
        sighting = tracker.find(picture)
        truth = manifest.labels.index(example.label)
        if sighting:
            logits.append(sighting.outputs.logits)
            truths.append(truth)
        right.setdefault(example.signer, []).append(bool(sighting and logits[-1].argmax() == truth))
    answers = [answer for each in right.values() for answer in each]
    return Validation(
        count=len(answers),
        accuracy=sum(answers) / max(1, len(answers)),
        by_signer={signer: sum(each) / len(each) for signer, each in right.items() if signer},
        temperature=fit_temperature(np.array(logits), np.array(truths)) if logits else 1.0,
    )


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
