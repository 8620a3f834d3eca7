import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_sign_convert.ranges import fitted_ranges


@given(st.lists(st.floats(-1e3, 1e3, width=32), min_size=1, max_size=50))
def test_a_range_holds_zero_and_no_more_than_was_seen(values):
    ((low, high),) = fitted_ranges([{"x": np.float32(values)}], {}).values()
    assert min(*values, 0) <= low <= 0 <= high <= max(*values, 0)


def test_a_rare_outlier_and_a_dead_zone_get_no_levels():
    rng = np.random.default_rng(0)
    runs = [{"x": np.float32(rng.normal(0, 3, 500_000))} for _ in range(4)]
    runs[0]["x"][0] = 50
    ((low, high),) = fitted_ranges(runs, {"x": -3}).values()
    assert low == -3
    assert 8 < high < 20
