import numpy as np
import polars as pl
import pytest

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.drift import evidence
from tests.drift.topics import SPARE, label_sets, move
from tests.dumps import article, load_dump, rows
from tests.formats import Article, write_mesh_xml, write_pubmed_xml
from tests.stages.drift import planted
from tests.stages.drift.planted import name, year_of


def alerts_of(db, descriptor):
    return db.sql("FROM drift_alerts WHERE descriptor = ?", [name(descriptor)])


def test_the_source_leads_and_its_echo_names_it(study):
    alerts = study.sql("FROM drift_alerts WHERE signal = 'context'")
    assert alerts.select("descriptor", "year_from", "year_to", "shape").row(0) == (
        name(planted.MOVER),
        2016,
        2017,
        "step",
    )
    assert set(alerts["source"]) == {name(planted.MOVER)}
    assert set(alerts["source_ui"]) == {f"D{planted.MOVER:06}"}
    assert study.sql("FROM drift_alerts").row(0) == alerts.row(0)


@pytest.mark.parametrize(
    ("descriptor", "cause", "words"),
    [
        (planted.MOVER, "indexing", "whose titles and abstracts name it"),
        (planted.VISITED, "echo", name(planted.MOVER)),
        (planted.DROPPED, "indexing", "name it in"),
        (planted.UNNAMED, "indexing", "read like its own"),
        (planted.FADING, "literature", "name it in"),
        (planted.FADING_UNNAMED, "literature", "read like its own"),
        (
            planted.HOST,
            "vocabulary",
            f"MeSH 2017 added its child {name(SPARE)}, which took {year_of(2017)[1][:, SPARE].sum()}",
        ),
        (SPARE, "vocabulary", "MeSH 2017 added it"),
        (planted.ANNOTATED, "vocabulary", "MeSH 2017 edited the annotation"),
    ],
)
def test_each_planted_cause_is_named(study, descriptor, cause, words):
    alert = alerts_of(study, descriptor).filter(year_from=2016, year_to=2017).row(0, named=True)
    assert alert["cause"] == cause
    assert words in alert["evidence"]


def test_counts_equal_a_plain_count(study):
    (alert,) = alerts_of(study, planted.DROPPED).to_dicts()
    before, after = (year_of(year)[1][:, planted.DROPPED].sum() for year in (2016, 2017))
    sizes = [year_of(year)[1].any(axis=1).sum() for year in (2016, 2017)]
    assert (alert["articles_from"], alert["articles_to"]) == (before, after)
    assert alert["effect"] == pytest.approx(after / sizes[1] / (before / sizes[0]) - 1)


def test_a_rename_is_no_drift(study):
    statuses = study.sql("SELECT status FROM drift_tests WHERE descriptor = ?", [name(planted.RENAMED)])["status"]
    assert statuses.to_list() == ["stable"] * 9


def test_a_models_decay_is_an_f1_alert(study):
    found = study.sql("SELECT model, descriptor, year_to, value_from, cause FROM drift_alerts WHERE signal = 'f1'")
    assert found.rows() == [("mine", name(planted.DECAYED), 2018, 1, "undecided")]


def test_every_descriptor_in_use_has_one_status_per_signal_and_years(study):
    tests = study.sql("FROM drift_tests")
    assert not tests.select("year_from", "year_to", "descriptor", "signal", "model").is_duplicated().any()
    new = tests.filter(descriptor=name(SPARE), year_to=2017)
    assert new.select("signal", "status").rows() == [("context", "too few to tell"), ("usage", "changed")]


def test_stale_alerts_are_hidden_and_only_what_is_stale_is_redone(own_study):
    own_study.config(threshold=0.4, min_f1=0.2)
    assert set(own_study.sql("FROM drift_alerts")["signal"]) == {"context", "usage"}
    finished = rows(own_study, "SELECT finished FROM runs WHERE stage = 'alerts'")
    assert "f1" in own_study.drift().alerts["signal"]
    assert rows(own_study, "SELECT finished FROM runs WHERE stage = 'alerts'") == finished
    own_study.load(write_mesh_xml(own_study.warehouse.folder / "desc2014.xml", planted.release(2014)))
    assert own_study.sql("FROM drift_alerts").is_empty()
    assert any("meshdb drift" in step for step in own_study.status().next_steps)


def test_any_two_years_and_titles_alone_in_a_large_study(own_study, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_ARTICLES_WITH_ABSTRACTS", 100)
    alerts = own_study.drift(2015, 2018).alerts
    assert alerts.select("year_from", "year_to").unique().rows() == [(2015, 2018)]
    assert {name(planted.MOVER), name(planted.DECAYED)} <= set(alerts["descriptor"])
    # The synthetic titles name nothing.
    assert alerts.filter(descriptor=name(planted.DROPPED))["cause"].to_list() == ["undecided"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"year_from": 2015}, "go together"),
        ({"year_from": 2017, "year_to": 2016}, "earlier year"),
        ({"year_from": 2001, "year_to": 2016}, "2001 has no indexed articles"),
        ({"indexing_method": "manual"}, "no article states its indexing method"),
    ],
)
def test_refusals(study, options, message):
    with pytest.raises(InputError, match=message):
        study.drift(**options)


def test_one_year_is_refused_and_two_tiny_ones_are_too_few(db):
    load_dump(db, 2016, [article(1, 2015, ["A", "B"])])
    with pytest.raises(WarehouseError, match="only one year"):
        db.drift()
    load_dump(db, 2017, [article(2, 2016, ["A"])])
    assert db.drift().alerts.is_empty()
    assert set(db.sql("FROM drift_tests")["status"]) == {"too few to tell"}


def test_like_with_like(db, tmp_path):
    """Only the automatic indexer, which arrives in 2022, uses one descriptor differently."""
    rng, articles = np.random.default_rng(0), []
    for year, method in (2021, None), (2022, None), (2022, "Automated"):
        labels = label_sets(rng, 2000)
        for given in move(rng, labels, planted.MOVER, 5, 0.9 if method else 0):
            headings = [name(each) for each in np.flatnonzero(given)]
            articles.append(Article(len(articles) + 1, year, headings, indexing_method=method))
    db.load(write_pubmed_xml(tmp_path / "efetch.xml", articles))
    lines = (f"{each.pmid},{name(0)}\n" for each in articles if name(0) in each.headings and not each.indexing_method)
    (tmp_path / "scores.csv").write_text("pmid,descriptor\n" + "".join(lines))
    db.predict("mine", from_file=tmp_path / "scores.csv", articles="all", trained_through=2020)

    everything = db.drift()
    assert name(planted.MOVER) in everything.alerts["source"]
    assert "f1" in everything.alerts["signal"]
    assert everything.year_facts.select("year", "fact", "reference", "value").rows() == [
        (2022, "automatic indexing", 0, 0.5)
    ]
    assert db.drift(indexing_method="manual").alerts.is_empty()
    assert db.sql("FROM drift_tests").filter(pl.col("signal") == "f1")["indexing_method"].to_list() == ["Manual"]
    with pytest.raises(InputError, match="fewer than two study years have Automated"):
        db.drift(indexing_method="automated")
    with pytest.raises(InputError, match="choose Automated, Manual"):
        db.drift(indexing_method="robots")
