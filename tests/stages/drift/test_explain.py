import pytest

from meshdb.errors import InputError
from tests.drift.topics import SPARE
from tests.dumps import run_cli
from tests.stages.drift import planted
from tests.stages.drift.planted import name, pmid, year_of


def test_history_equals_a_plain_count(study):
    history = study.explain(name(planted.ANNOTATED)).history
    uses = [(year, year_of(year)[1][:, planted.ANNOTATED].sum()) for year in planted.YEARS]
    assert history.filter(fact="usage").select("year_to", "articles").rows() == uses
    assert history.filter(fact="f1")["value"].to_list() == [1] * 4
    assert history.filter(fact="thesaurus").select("year_to", "description").rows() == [
        (2017, "annotation now reads: main subjects only")
    ]
    again = year_of(2016)[1][:1000]
    lost = (again[:, planted.ANNOTATED] & (again.sum(axis=1) > 1)).sum()
    assert (
        history.filter(fact="reindexed")["description"]
        .item()
        .endswith(f"0 articles kept it, {lost} lost it and 0 gained it")
    )


def test_neighbours_and_examples_show_the_move(study):
    found = study.explain(f"D{planted.MOVER:06}")
    assert (found.year_from, found.year_to, found.cause) == (2016, 2017, "indexing")
    shifts = dict(found.history.filter(fact="neighbor")["subject", "value"].iter_rows())
    assert shifts[name(planted.VISITED)] == pytest.approx(0.5, abs=0.02)
    examples = {int(subject) for subject in found.history.filter(fact="example")["subject"]}
    neighbor = int(found.alerts["neighbor_ui"][0][1:])
    with_both = {
        pmid(year, row)
        for year in (2016, 2017)
        for row, given in enumerate(year_of(year)[1])
        if given[planted.MOVER] and given[neighbor]
    }
    assert len(examples) == 4
    assert len(examples & with_both) >= 2


def test_the_same_facts_are_a_view(study):
    view = study.sql("FROM descriptor_history WHERE descriptor = ?", [name(planted.HOST)])
    assert set(study.explain(name(planted.HOST)).history.rows()) <= set(view.rows())
    assert f"its child {name(SPARE)}: added" in view["description"]
    assert not view.is_duplicated().any()


def test_stable_is_told_from_too_few(study):
    renamed = study.explain("old name")
    assert (renamed.descriptor, renamed.cause) == (name(planted.RENAMED), None)
    assert "stable" in renamed.evidence
    assert "too few articles" in study.explain(name(planted.RENAMED + 1)).evidence


def test_another_year_can_be_looked_at(study):
    found = study.explain(name(planted.DROPPED), year=2018)
    assert (found.year_from, found.year_to, found.cause) == (2017, 2018, None)
    with pytest.raises(InputError, match="2016, 2017, 2018"):
        study.explain(name(planted.DROPPED), year=2015)


def test_explain_finds_the_alerts_when_they_are_stale(own_study):
    own_study.config(false_discovery_rate=0.01)
    assert own_study.explain(name(planted.DROPPED)).cause == "indexing"


def test_explain_fits_a_screen_and_ends_with_the_cause(study):
    lines = run_cli(study, "explain", name(planted.HOST)).stdout.splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 120
    assert "Likely cause, 2016-2017: a vocabulary change." in lines[-3:]
    refused = run_cli(study, "explain", "Subjekt034")
    assert refused.exit_code == 1
    assert "did you mean Subject034" in refused.stderr


def test_drift_prints_the_sources_then_the_published_tables(study):
    printed = run_cli(study, "drift").stdout
    assert printed.startswith("Sources")
    assert printed.splitlines()[3].startswith(name(planted.MOVER))
    assert printed.index("too few to tell") < printed.index("Table I.")
    assert "Table I." not in run_cli(study, "drift", "--only", "alerts").stdout
    assert "Sources" not in run_cli(study, "drift", "--only", "published").stdout
