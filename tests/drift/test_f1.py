import numpy as np
import pytest
from sklearn.metrics import f1_score

from meshdb.drift.f1 import Confusion, f1_tests

ARTICLES, LABELS = 50_000, 300


def year(rng, prevalence=0.01, recall=0.6, fallout=0.004):
    positives = rng.binomial(ARTICLES, prevalence, LABELS)
    tp = rng.binomial(positives, recall)
    return Confusion(ARTICLES, *np.array([tp, rng.binomial(ARTICLES - positives, fallout), positives - tp], float))


def compare(before, after):
    return f1_tests(before, after, np.ones(len(before.tp), bool), 0.05)


@pytest.mark.parametrize("later", [{}, {"prevalence": 0.003}, {"prevalence": 0.03, "fallout": 0.0122}])
def test_prevalence_alone_holds_the_false_discovery_rate(later):
    rng = np.random.default_rng(3)
    assert sum("changed" in compare(year(rng), year(rng, **later))["status"] for _ in range(100)) <= 8


@pytest.mark.parametrize("decay", [{"recall": 0.35}, {"fallout": 0.015}])
def test_decay_is_found(decay):
    rng = np.random.default_rng(4)
    found = compare(year(rng), year(rng, **decay))
    assert set(found["status"]) == {"changed"}
    assert found["effect_high"].max() < 0


def test_intervals_cover_no_change_95_times_in_100():
    rng = np.random.default_rng(5)
    found = compare(year(rng), year(rng))
    assert ((found["effect_low"] < 0) & (found["effect_high"] > 0)).mean() == pytest.approx(0.95, abs=0.03)


def test_f1_is_scikit_learns_and_a_silent_model_is_handled():
    before, after = (Confusion(100, *np.array(counts, float)[:, None]) for counts in ([30, 5, 10], [0, 0, 40]))
    (found,) = compare(before, after).to_dicts()
    assert found["value_from"] == pytest.approx(f1_score([1] * 40 + [0] * 5, [1] * 30 + [0] * 10 + [1] * 5))
    assert (found["status"], found["value_to"], found["articles_to"]) == ("changed", 0, 40)
