import pytest

from edge_sign_train.checkpoints import Check
from edge_sign_train.schedules import best_check, rate_share


def test_cosine_warms_up_and_dies_down():
    shares = [rate_share("cosine", step, 1100, []) for step in (0, 99, 600, 1099)]
    assert shares == pytest.approx([0.01, 1, 0.5, 0], abs=1e-4)


def test_a_plateau_cuts_the_rate():
    curve = [Check(step, 9, 0, loss, 0) for step, loss in enumerate((3, 2, 2.5, 2.1, 1, 1.5, 1.2))]
    shares = [rate_share("plateau", 0, 9, curve[:count]) for count in (3, 4, 6, 7)]
    assert shares == pytest.approx([1, 0.1, 0.1, 0.01])
    assert (best_check(curve), rate_share("constant", 8, 9, curve)) == (4, 1)
