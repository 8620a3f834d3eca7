from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from edge_sign.bundle import Bundle
from edge_sign.dataset.example import Example
from edge_sign_convert.holdout import hold_out

NAMES = st.sampled_from("abcdef")


@given(st.sets(NAMES, min_size=2), st.sets(NAMES))
def test_the_gate_scores_strangers_whenever_there_are_any(signers, trained_on):
    examples = [
        Example(Path(), str(n), label, signer)
        for signer in sorted(signers)
        for label in "AB"
        for n in range(4)
    ]
    holdout = hold_out(examples, replace(Bundle.open("asl").manifest, trained_on=tuple(trained_on)))
    assert holdout.scored
    assert holdout.calibration
    assert not set(holdout.scored) & set(holdout.calibration)
    if signers - trained_on:
        assert not {each.signer for each in holdout.scored} & {
            *trained_on,
            *(each.signer for each in holdout.calibration),
        }
    else:
        assert "no unseen signer" in holdout.whose
