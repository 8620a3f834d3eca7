"""Divides a dataset into pictures that calibrate and pictures that the gate scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from edge_sign.bundle import Manifest
from edge_sign.dataset.example import Example
from edge_sign.dataset.sampling import last_of_each_class, spread
from edge_sign.dataset.split import Split

_MOST_SCORED = 1000


@dataclass(frozen=True)
class Holdout:
    calibration: list[Example]
    scored: list[Example]
    whose: str
    """Says how far the score holds for strangers."""


def hold_out(examples: Sequence[Example], manifest: Manifest, split: Split | None = None) -> Holdout:
    """Score what the model's own `split` held out, or else signers that it did not see, if there are any."""
    if split and split.training and split.scored:
        signers = f" ({', '.join(split.signers)})" * bool(split.signers)
        return Holdout(
            split.training, spread(split.scored, _MOST_SCORED), f"those that its training held out{signers}"
        )
    known = sorted({example.signer for example in examples if example.signer})
    unseen = [signer for signer in known if signer not in manifest.trained_on]
    if unseen == known:
        unseen = unseen[max(1, len(unseen) // 4) :]  # some must calibrate
    if unseen:
        held = {example for example in examples if example.signer in unseen}
        saw = (
            "calibration did not see" if manifest.original_sha256 else "neither training nor calibration saw"
        )
        whose = f"signers that {saw} ({', '.join(unseen)})"
    else:
        held = last_of_each_class(examples)
        whose = "the last of each class by name, since there is no unseen signer"
    rest = [example for example in examples if example not in held]
    if not rest:
        rest, whose = list(examples), "those that also calibrated, since there is one of each class"
    return Holdout(rest, spread([example for example in examples if example in held], _MOST_SCORED), whose)
