"""The whole study on real MEDLINE articles, and every specimen file."""

import csv
import importlib.util
import shutil

import pytest

import meshdb
from meshdb.errors import InputError
from tests.dumps import rows, run_cli
from tests.oracle import Study
from tests.shared import SHARED_DATA, needs_shared

pytestmark = [needs_shared, pytest.mark.xdist_group("real")]
SPECIMENS = SHARED_DATA / "medline" / "specimens"
TINY_BERT = ["--encoder", "google/bert_uncased_L-2_H-128_A-2", "--max-tokens", "40", "--epochs", "6"]
MESH_SPECIMENS = SHARED_DATA / "mesh" / "specimens"


@pytest.fixture(scope="module")
def samples():
    spec = importlib.util.spec_from_file_location("write_samples", SHARED_DATA / "write_samples.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def dumps(samples):
    recent = [article for article in samples.articles() if article["year"] >= 2012]
    return {year: samples.dump_records(recent, year) for year in range(2014, 2021)}


@pytest.fixture(scope="module")
def loaded(samples, dumps, new_db):
    db = new_db()
    for year, records in dumps.items():
        samples.write_dump(db.warehouse.folder / f"allMeSH_{year}.zip", records, year)
    db.load(db.warehouse.folder.glob("*.zip"))
    return db


@pytest.fixture
def real(loaded, tmp_path):
    shutil.copy(loaded.warehouse.database, tmp_path)
    return meshdb.open(tmp_path)


@pytest.mark.parametrize("options", [["--classifier", "linear"], TINY_BERT])
def test_the_study_equals_a_plain_count(real, dumps, options):
    study = Study(dumps, range(2013, 2020))
    study.check(real)
    assert len(study.descriptors) == 113
    for command in (["train", *options], ["predict"], ["drift"]):
        assert run_cli(real, *command).exit_code == 0
    [(model,)] = rows(real, "SELECT model FROM models")
    trained_on = {pmid for (pmid,) in rows(real, "SELECT pmid FROM training_articles")}
    given = {pmid for subset in study.subsets.values() for pmid, names in subset.items() if names & study.descriptors}
    predicted = set(rows(real, "SELECT pmid, descriptor FROM predictions WHERE score >= 0.3"))
    deltas = study.check_f1(real, model, study.descriptors, given - trained_on, predicted, 2013)
    assert list(deltas) == list(range(2014, 2019))
    outliers = rows(real, "SELECT year_from, count(*) FROM f1_outliers GROUP BY ALL")
    assert dict(outliers) == {year: min(10, len(changes)) for year, changes in deltas.items()}


def test_renamed_descriptors_have_unbroken_series(real, samples, tmp_path):
    for year in (2013, 2014, 2020):
        samples.write_release(tmp_path / f"desc{year}.xml.gz", year)
    real.load(tmp_path.glob("desc*.gz"))
    for old, new in {
        "Biological Markers": "Biomarkers",
        "Great Britain": "United Kingdom",
        "Infection": "Infections",
    }.items():
        assert rows(real, "FROM descriptors WHERE descriptor = ?", [old]) == []
        assert rows(real, "FROM new_descriptors WHERE descriptor = ?", [new]) == []
        assert rows(real, "SELECT count(DISTINCT snapshot) FROM headings WHERE descriptor = ?", [new]) == [(7,)]
    added = {ui for (ui,) in rows(real, "SELECT ui FROM descriptor_changes WHERE release = 2014 AND change = 'added'")}
    listed = (MESH_SPECIMENS / "mshnew2014.txt").read_text("latin-1")
    names = rows(
        real, "SELECT name FROM release_descriptors WHERE release = 2014 AND list_contains(?, ui)", [list(added)]
    )
    assert len(added) == 304
    assert [name for (name,) in names if name not in listed] == []


def expected_rows(folder):
    return list(csv.DictReader((folder / "expected.csv").read_text().splitlines())) if folder.is_dir() else []


OPTIONS = {
    "tables/cohen_2006_UrinaryIncontinence.csv": {"mesh": "keywords", "year": ""},
    "tables/pubmed_cardiovascular_disease_treatment.jsonl": {"pmid": "id", "year": ""},
}
COLLAPSED = {"pubmed_xml/update_pubmed21n1298_cut.xml.gz": 157, "tables/adult-pubmed-search-results.csv": 213}


@pytest.mark.parametrize("expected", expected_rows(SPECIMENS), ids=lambda row: row["file"])
def test_article_specimens(db, expected):
    name = expected["file"]
    if name in OPTIONS or "adult" in name:
        with pytest.raises(InputError, match=r"--column|vocabulary|MeSH release"):
            db.load(SPECIMENS / name)
    if "adult" in name:
        db.load(SPECIMENS / "bioasq" / "name_id_mapping_2014.txt.gz")
    [summary] = db.load(
        SPECIMENS / name, mesh_year=2014 if "bioasq" in name else None, columns=OPTIONS.get(name)
    ).to_dicts()
    assert summary["articles"] + summary["duplicates"] == int(expected["records"])
    assert summary["deleted"] == int(expected["deleted"])
    assert rows(db, "SELECT count(*) FROM articles") == [(COLLAPSED.get(name, int(expected["records"])),)]
    if name not in COLLAPSED:
        counts = (int(expected["records_with_headings"]), int(expected["headings"]))
        assert rows(db, "SELECT count(DISTINCT pmid), count(*) FROM headings") == [counts]


@pytest.mark.parametrize("expected", expected_rows(MESH_SPECIMENS), ids=lambda row: row["file"])
def test_vocabulary_specimens(db, expected):
    if expected["file"].startswith("mtrees"):
        with pytest.raises(InputError, match="has no UIs"):
            db.load(MESH_SPECIMENS / expected["file"])
        return
    db.load(MESH_SPECIMENS / expected["file"])
    query = """
        SELECT count(tree_numbers), coalesce(sum(len(tree_numbers)), 0), sum(len(previous_indexing))
        FROM (FROM descriptors UNION ALL BY NAME SELECT previous_indexing FROM release_supplements)
    """
    assert rows(db, query) == [tuple(int(count) for count in list(expected.values())[1:])]
