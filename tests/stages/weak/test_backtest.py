import numpy as np
import pytest

from meshdb.errors import InputError, WarehouseError
from meshdb.weak import labelling
from tests.dumps import load_dump, rows
from tests.weak import planted


def test_counts_need_no_encoder_where_the_methods_need_none(db, cli):
    printed = cli("weak", "backtest", "--method", "hosts", "--method", "terms").stdout
    found = rows(db, "SELECT method, descriptor, provenance, tp, fp, fn FROM weak_scores WHERE evaluation = 'backtest'")
    assert found == [
        ("hosts", "Ferroptosis", "brand new", 12, 12, 0),
        ("hosts", "Nivolumab", "complex change", 12, 12, 0),
        ("terms", "Ferroptosis", "brand new", 12, 0, 0),
        ("terms", "Nivolumab", "complex change", 12, 0, 0),
    ]
    assert "no encoder" in printed
    assert "hosts   0.667 ±0.000      0.500   1.000" in printed
    assert rows(db, "FROM weak_labels") == []


def test_the_hidden_label_reaches_no_method(new_db, files, encoder, monkeypatch):
    """Moving the descriptor to other articles among the same candidates changes the counts and none of the scores."""
    seen, f1 = [], []
    label = labelling.label

    def recording(*arguments):
        seen.append(label(*arguments))
        return seen[-1]

    monkeypatch.setattr(labelling, "label", recording)
    swapped = {"Ferroptosis": "Cell Death", "Cell Death": "Ferroptosis"}
    for moves in ({}, swapped):
        db = new_db()
        db.load(files["new release"])
        load_dump(
            db, 2021, [a | {"meshMajor": [moves.get(n, n) for n in a["meshMajor"]]} for a in planted.later_articles()]
        )
        f1.append(db.weak_backtest("combined", encoder=encoder, descriptor="Ferroptosis")["macro_f1"][0])
    [[honest], [moved]] = seen
    assert np.array_equal(honest.scores, moved.scores)
    assert honest.threshold == moved.threshold
    assert f1 == [1, 0]


def test_options_bound_the_work(db):
    db.weak_backtest("hosts", top=1, articles=22)
    assert rows(db, "SELECT articles FROM weak_scores") == [(22,)]
    with pytest.raises(WarehouseError, match="no descriptor introduced since 2021"):
        db.weak_backtest("hosts", since=2021)
    with pytest.raises(InputError, match="Diet cannot be backtested"):
        db.weak_backtest("hosts", descriptor="diet")
