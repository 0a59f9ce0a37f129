import random

from meshdb.drift.outliers import most_anomalous


def test_planted_changes_lead_whatever_the_order():
    chance = random.Random(0)
    changes = {f"Steady {n}": chance.gauss(0, 0.03) for n in range(150)} | {"Rose": 1.3, "Fell": -0.6}
    picked = most_anomalous(changes)
    assert len(picked) == 10
    assert set(picked[:2]) == {"Rose", "Fell"}
    assert most_anomalous(dict(reversed(changes.items()))) == picked


def test_ties_break_by_name():
    assert most_anomalous({"B": 0.1, "A": 0.1}) == ["A", "B"]
    assert most_anomalous({"Only": 0.1}) == ["Only"]
