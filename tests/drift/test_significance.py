import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, false_discovery_control

from meshdb.drift.significance import q_values, ratio_interval, split_p_value


@given(st.integers(0, 60), st.integers(1, 60), st.floats(0.1, 10))
def test_split_p_value_is_the_binomial_mid_p(before, after, ratio):
    split = binom(before + after, ratio / (1 + ratio))
    tail = (split.sf(after) if after > ratio * before else split.cdf(after - 1)) + split.pmf(after) / 2
    p = split_p_value(*np.array([[before], [after], [ratio]], float))
    assert p == pytest.approx(min(1, 2 * tail))


@given(st.lists(st.floats(0, 1), min_size=1))
def test_q_values_are_benjamini_hochbergs(p):
    assert q_values(np.array(p)) == pytest.approx(false_discovery_control(p))


def test_weights_shift_the_budget_between_tests():
    assert q_values(np.array([0.01, 0.01, 1]), np.array([4, 1, 1.0])) == pytest.approx([0.015, 0.03, 1])


def test_ratio_interval_covers_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    low, high = ratio_interval(rng.poisson(20, 5000), rng.poisson(40, 5000))
    assert np.mean((low <= 2) & (high >= 2)) == pytest.approx(0.95, abs=0.015)
