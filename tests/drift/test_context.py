from itertools import islice

import numpy as np
import polars as pl
import pytest

from benchmarks import drift_accuracy
from meshdb.drift.context import context_tests
from meshdb.drift.counts import YearCounts
from tests.drift.topics import EVERYONE, SPARE, WIDTH, label_sets, member, move, sparse
from tests.shared import SHARED_DATA, needs_shared

MOVER = member(0, 3)


def compare(before, after):
    return context_tests(YearCounts.of(sparse(before)), YearCounts.of(sparse(after)), EVERYONE, 0.05)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize(
    "later_year",
    [
        lambda rng: label_sets(rng),
        lambda rng: label_sets(rng, 30_000),
        lambda rng: label_sets(rng) & (rng.random((12_000, WIDTH)) < 0.6),
        lambda rng: label_sets(rng) & (rng.random((12_000, WIDTH)) < rng.uniform(0.3, 1, WIDTH)),
        lambda rng: label_sets(rng, topic_weights=[3] + [1] * 11),
    ],
    ids=["nothing", "a larger year", "fewer headings", "each thinned at its own rate", "a topic tripled"],
)
def test_confounders_raise_no_alert(rng, later_year):
    found = compare(label_sets(rng), later_year(rng))
    assert len(found) == WIDTH - 1
    assert "changed" not in found["status"]


@pytest.mark.parametrize("backwards", [False, True])
def test_the_mover_is_the_source_and_those_it_visited_are_its_echoes(rng, backwards):
    years = [label_sets(rng), move(rng, label_sets(rng), MOVER, to_topic=5, share=0.4)]
    alerts = compare(*years[:: -1 if backwards else 1]).filter(status="changed")
    assert set(alerts["source"]) == {MOVER}
    assert {MOVER, member(5)} <= set(alerts["descriptor"])
    own = alerts.row(by_predicate=pl.col("descriptor") == MOVER, named=True)
    assert own["effect_low"] < 0.4 < own["effect_high"]
    assert sorted([own["articles_from"], own["articles_to"]]) == sorted(year[:, MOVER].sum() for year in years)


def test_a_descriptor_withdrawn_from_a_subtopic_is_the_source(rng):
    after = label_sets(rng)
    after[after[:, member(0, 4)], MOVER] = False
    alerts = compare(label_sets(rng), after).filter(status="changed")
    assert alerts.select("descriptor", "source").rows() == [(MOVER, MOVER), (member(0, 4), MOVER)]
    assert alerts.select("neighbor", "value_to").row(0) == (member(0, 4), 0)


def test_a_new_descriptor_is_no_change_in_the_company_of_those_it_joins(rng):
    after = label_sets(rng)
    after[:, SPARE] = after[:, MOVER]
    assert "changed" not in compare(label_sets(rng), after)["status"]


def test_a_sure_but_trivial_change_is_stable(rng):
    before, after = label_sets(rng, 150_000), label_sets(rng, 150_000)
    found = compare(before, move(rng, after, MOVER, to_topic=5, share=0.02))
    assert set(found["status"]) == {"stable"}


def test_few_articles_are_not_called_stable(rng):
    assert set(compare(label_sets(rng, 600), label_sets(rng, 600)).filter(pl.col("descriptor") > 3)["status"]) == {
        "too few to tell"
    }
    assert compare(label_sets(rng, 5), label_sets(rng, 5)).is_empty()


@needs_shared
def test_real_label_sets():
    corpus = drift_accuracy.Corpus.read(SHARED_DATA)
    _, years, truth = next(drift_accuracy.planted_cases(corpus, np.random.default_rng(500)))
    sources = set(drift_accuracy.alerts_in(years).filter(pl.col("source") == pl.col("descriptor"))["descriptor"])
    assert len(sources & truth) >= 0.9 * max(len(truth), len(sources))
    for case, years in islice(drift_accuracy.quiet_cases(corpus, np.random.default_rng(501)), 1, 3):
        assert len(drift_accuracy.alerts_in(years).filter(signal="context")) <= 3, case
