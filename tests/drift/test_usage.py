import numpy as np
import pytest

from meshdb.drift.counts import YearCounts
from meshdb.drift.usage import usage_tests
from tests.drift.topics import CHECK_TAGS, EVERYONE, SPARE, WIDTH, label_sets, member, sparse


def compare(kept, articles=12_000, edit=lambda labels: None):
    rng = np.random.default_rng(2)
    before, after = label_sets(rng, articles), label_sets(rng, 2 * articles)
    after &= rng.random(after.shape) < kept
    edit(after)
    return usage_tests(YearCounts.of(sparse(before)), YearCounts.of(sparse(after)), EVERYONE, 0.05)


@pytest.mark.parametrize("kept", [1, 0.6, np.where(np.arange(WIDTH) < CHECK_TAGS, 1, 0.5)])
def test_depth_of_indexing_raises_no_alert(kept):
    assert set(compare(kept)["status"]) == {"stable"}


def test_a_halved_descriptor_is_found_with_its_effect():
    (alert,) = compare(np.where(np.arange(WIDTH) == member(2), 0.5, 1)).filter(status="changed").to_dicts()
    assert alert["descriptor"] == member(2)
    assert alert["effect_low"] < -0.5 < alert["effect_high"] < -0.4
    assert alert["effect"] == pytest.approx(alert["articles_to"] / 2 / alert["articles_from"] - 1)


def test_growth_from_nothing_is_undefined_and_vanishing_is_minus_one():
    def replace(labels):
        labels[:, SPARE], labels[:, member(1)] = labels[:, member(1)].copy(), False

    alerts = compare(1, edit=replace).filter(status="changed")
    assert alerts.select("descriptor", "effect").rows() == [(member(1), -1), (SPARE, None)]


def test_few_articles_are_not_called_stable():
    assert set(compare(1, articles=400).filter(descriptor=member(3, 1))["status"]) == {"too few to tell"}
