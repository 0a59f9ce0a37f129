import pytest

from meshdb.errors import WarehouseError
from meshdb.weak.methods import METHODS
from tests.dumps import article, load_dump, rows
from tests.weak import planted


def test_every_method_learns_the_planted_descriptors(db, encoder, cli):
    with pytest.raises(WarehouseError, match="run `meshdb weak label`"):
        db.weak_evaluate()
    db.weak_label(encoder=encoder)
    printed = cli("weak", "evaluate", "--method", "all").stdout
    f1 = dict(rows(db, "SELECT method, macro_f1 FROM weak_summary WHERE evaluation = 'paper' AND subset = 'all'"))
    assert f1.keys() == METHODS.keys()
    assert f1.pop("westclass") > 0.5  # it learns from no label, and on so few articles much depends on its draws
    assert min(f1.values()) > 0.75, f1
    assert all(
        word in printed for word in [*METHODS, "`paper`", "`all_articles`", "complex change", "no host", "0.532"]
    )
    overall = "SELECT macro_f1 FROM weak_summary WHERE evaluation = 'all_articles' AND subset = 'all' AND method = ?"
    assert rows(db, overall, ["hosts"])[0] < rows(db, overall, ["combined"])[0]


def test_counts_under_both_protocols(db, encoder):
    about_iron = planted.later_articles()[0]
    misfiled = [
        about_iron | {"pmid": "1", "meshMajor": ["Diet"]},
        about_iron | {"pmid": "2", "meshMajor": ["Nivolumab"]},
    ]
    load_dump(db, 2021, [*misfiled, article(3, 2020, ["Ferroptosis"], "Apoptosis caspase bax.")])
    db.weak_label("weakmesh", encoder=encoder)
    db.weak_evaluate()
    query = "SELECT evaluation, articles, tp, fp, fn FROM weak_scores WHERE descriptor = 'Ferroptosis' ORDER BY 1"
    assert rows(db, query) == [("all_articles", 87, 12, 2, 1), ("paper", 26, 12, 1, 1)]
    db.weak_evaluate(sample=10)
    assert [row[:2] for row in rows(db, query)] == [("all_articles", 10), ("paper", 26)]


def test_the_classifier_is_a_model_like_any_other(db, encoder):
    model = db.weak_label(encoder=encoder)["model"][0]
    db.config(years="2016-2020")
    db.predict(model)
    scored = rows(db, "SELECT descriptor, tp, fp, fn FROM f1_scores WHERE year = 2020")
    assert scored == [(name, planted.PER_TOPIC, 0, 0) for name in ("Ferroptosis", "Nivolumab", "Zika")]
    assert rows(db, "SELECT DISTINCT articles FROM f1_scores WHERE year = 2016") == [(planted.PER_TOPIC,)]
