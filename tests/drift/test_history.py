import numpy as np
import pytest

from meshdb.drift.f1 import Confusion
from meshdb.drift.history import IS_ALERT, f1_drift, heading_drift
from tests.drift.topics import label_sets, member, move, sparse

YEARS = range(2013, 2020)
MOVER = member(0, 3)


def own_context_alerts(shares, span=None):
    rng = np.random.default_rng(6)
    years = {
        year: sparse(move(rng, label_sets(rng), MOVER, to_topic=5, share=share))
        for year, share in zip(YEARS, shares, strict=True)
    }
    alerts = heading_drift(years.__getitem__, YEARS, 0.05, span).filter(IS_ALERT, descriptor=MOVER, signal="context")
    return alerts.sort("year_to").select("year_from", "year_to", "shape").rows()


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ([0, 0, 0, 0.4, 0.4, 0.4, 0.4], [(2015, 2016, "step")]),
        ([0, 0, 0, 0.4, 0, 0, 0], [(2015, 2016, "blip"), (2016, 2017, "blip")]),
        ([0.2, 0.24, 0.28, 0.32, 0.36, 0.4, 0.44], [(2013, 2019, "trend")]),
        ([0] * 7, []),
    ],
)
def test_each_series_gives_its_alerts_once_with_its_shape(shares, expected):
    assert own_context_alerts(shares) == expected


def test_any_two_years():
    assert own_context_alerts([0, 0, 0, 0.4, 0.4, 0.4, 0.4], span=(2014, 2018)) == [(2014, 2018, "step")]


def test_slow_decay_of_f1_is_caught_against_the_first_year():
    def scores(tp):
        return Confusion(100_000, *np.array([[tp], [400], [1000 - tp]], float))

    found = f1_drift({year: scores(700 - 30 * i) for i, year in enumerate(YEARS)}, 0.05)
    assert found.filter(IS_ALERT).select("year_from", "year_to", "shape").rows() == [(2013, 2019, "trend")]
    assert f1_drift({1: scores(700), 2: scores(300)}, 0.05).select("status", "shape").rows() == [("changed", None)]
