import numpy as np
import pytest

from edge_sign.sign.network import softmax
from edge_sign_train.calibration import fit_temperature


@pytest.mark.parametrize("overconfidence", [0.5, 1, 3])
def test_calibration_undoes_a_known_overconfidence(overconfidence):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (3000, 5))
    truths = np.array([rng.choice(5, p=odds) for odds in softmax(logits)])
    assert fit_temperature(logits * overconfidence, truths) == pytest.approx(overconfidence, rel=0.08)


def test_a_few_right_answers_do_not_make_it_certain():
    logits = np.eye(4)[np.arange(8) % 4] * 10
    assert softmax(logits, fit_temperature(logits, logits.argmax(axis=1))).max() < 0.95
