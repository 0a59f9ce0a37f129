import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.weak.threshold import Outcome, Threshold, gmm_threshold


def test_two_modes_are_cut_midway_whatever_their_sizes():
    rng = np.random.default_rng(0)
    found = gmm_threshold([*rng.normal(0.2, 0.03, 400), *rng.normal(0.8, 0.03, 40)])
    assert found.value == pytest.approx(0.5, abs=0.01)
    assert found.outcome == Outcome.LABELLED


def test_one_mode_keeps_the_published_midpoint_and_says_so():
    found = gmm_threshold(np.random.default_rng(0).normal(0.4, 0.05, 500))
    assert found.value == pytest.approx(0.4, abs=0.02)
    assert found.outcome == Outcome.ONE_MODE


@pytest.mark.parametrize(
    ("scores", "outcome"),
    [([], Outcome.TOO_FEW), ([0.1, 0.9, 0.8, None, np.inf], Outcome.TOO_FEW), ([0.3] * 9, Outcome.EQUAL_SCORES)],
)
def test_no_threshold_has_a_reason(scores, outcome):
    assert gmm_threshold(scores) == Threshold(None, outcome)


@given(st.lists(st.floats(-1, 1), max_size=30))
def test_order_changes_nothing_and_the_threshold_lies_among_the_scores(scores):
    found = gmm_threshold(scores)
    assert found == gmm_threshold(scores[::-1])
    assert found.value is None or min(scores) <= found.value <= max(scores)
