import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_sign.intervals import paired_difference, proportion


@given(st.integers(0, 500), st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_estimate_and_has_width(lost, gained, same):
    count = lost + gained + same
    low, high = proportion(lost, count)
    assert 0 <= low <= lost / count + 1e-12 < high <= 1
    low, high = paired_difference(lost, gained, count)
    assert low < (lost - gained) / count < high


def test_intervals_cover_the_truth_19_times_in_20():
    draws = np.random.default_rng(0).multinomial(400, (0.06, 0.03, 0.91), 3000)
    paired = [low < 0.03 < high for low, high in (paired_difference(a, b, 400) for a, b, _ in draws)]
    single = [low < 0.91 < high for low, high in (proportion(c, 400) for *_, c in draws)]
    assert [np.mean(paired), np.mean(single)] == pytest.approx([0.95, 0.95], abs=0.015)
