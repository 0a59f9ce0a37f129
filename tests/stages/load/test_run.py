import gzip
import zipfile
from itertools import permutations

import pytest

from meshdb.errors import InputError
from meshdb.stages.load import articles, reading, texts
from tests.dumps import answers, article, load_dump, rows, write_dump
from tests.formats import Article, write_csv, write_pubmed_xml

HEADINGS = "SELECT pmid, descriptor FROM headings ORDER BY ALL"


def test_the_summary_counts_articles_missing_years_and_duplicates(db):
    records = [article(1, 2013, ["Old"]), article(2, None, ["A", "A", " A ", ""]), article(1, 2013, ["New"])]
    [summary] = load_dump(db, 2014, [*records, article(3, 2013, [])]).to_dicts()
    counts = [summary[name] for name in ("records", "articles", "without_year", "without_headings", "duplicates")]
    assert counts == [4, 3, 1, 1, 1]
    assert rows(db, HEADINGS) == [(1, "New"), (2, "A")]
    assert rows(db, "SELECT pmid FROM year_articles") == [(1,)]


def test_order_and_repetition_change_no_answer(new_db, tmp_path):
    files = [
        write_dump(tmp_path / "allMeSH_2014_a.json", [article(1, 2013, ["A", "B"], "One."), article(2, 2013, ["B"])]),
        write_dump(tmp_path / "allMeSH_2014_b.json", [article(1, 2012, ["c"], "Other."), article(2, 2013, [])]),
        write_dump(tmp_path / "allMeSH_2015.json", [article(2, 2014, ["C"]), article(3, 2014, ["A", "C"])]),
    ]
    results = []
    for order in list(permutations(files))[::2]:
        db = new_db()
        for file in order:
            db.load(file)
        assert set(db.load(files)["outcome"]) == {"already loaded"}
        db.config(drop_top=0)
        results.append((answers(db), rows(db, "FROM texts ORDER BY ALL")))
    assert results[0] == results[1] == results[2]
    assert rows(db, "SELECT descriptor FROM headings WHERE pmid = 2 AND snapshot = 'bioasq-2014'") == [("B",)]


def test_a_text_that_snapshots_share_is_stored_once_and_goes_with_the_last(db):
    load_dump(db, 2014, [article(1, 2013, ["A"]), article(2, 2013, ["A"], "Before.")])
    before = answers(db)
    load_dump(db, 2015, [article(1, 2013, ["B"]), article(2, 2013, ["A"], "After.")])
    assert rows(db, "SELECT pmid, count(*) FROM texts GROUP BY pmid ORDER BY pmid") == [(1, 1), (2, 2)]
    assert db.drop("bioasq-2015") == "snapshot"
    assert answers(db) == before
    assert rows(db, "SELECT count(*) FROM texts") == [(2,)]


def test_a_truncated_dump_leaves_the_warehouse_as_it_was(db, tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "_CHUNK_ROWS", 3000)  # so that texts are written before the damage is met
    load_dump(db, 2014, [article(1, 2013, ["A"])])
    tables = [name for (name,) in rows(db, "SELECT table_name FROM duckdb_tables()")]
    before = {table: rows(db, f"FROM {table}") for table in tables}
    cut = write_dump(tmp_path / "allMeSH_2015.json", [article(pmid, 2014, ["B"]) for pmid in range(1, 20_000)])
    cut.write_bytes(cut.read_bytes()[:-100])
    with pytest.raises(InputError, match=r"allMeSH_2015\.json: record 19,999, line 20,000"):
        db.load(cut)
    assert {table: rows(db, f"FROM {table}") for table in tables} == before


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"<!DOCTYPE html><html><body>503</body></html>",
        gzip.compress(bytes(range(256)) * 50)[:-40],
        b'<!DOCTYPE PubmedArticleSet [<!ENTITY a "b">]><PubmedArticleSet>&a;</PubmedArticleSet>',
        b"<PubmedArticleSet></PubmedArticleSet>",
    ],
)
def test_a_damaged_download_gets_one_line_and_changes_nothing(db, cli, tmp_path, content):
    (tmp_path / "pubmed25n0001.xml.gz").write_bytes(content)
    done = cli("load", tmp_path / "pubmed25n0001.xml.gz")
    assert done.exit_code == 1
    [line] = done.stderr.splitlines()
    assert "pubmed25n0001.xml.gz" in line
    assert rows(db, "FROM snapshots") == rows(db, "FROM files") == []


def test_a_dump_without_a_year_in_its_name_is_asked_for_one(db, tmp_path):
    with zipfile.ZipFile(tmp_path / "allMeSH.zip", "w") as archive:
        archive.write(write_dump(tmp_path / "allMeSH.json", [article(1, 2012, ["A"])]), "allMeSH.json")
    named = write_dump(tmp_path / "allMeSH_2016.json", [article(1, 2012, ["A"])])
    with pytest.raises(InputError, match=r"allMeSH\.zip=2014"):
        db.load(named, tmp_path / "allMeSH.zip")
    assert rows(db, "FROM snapshots") == []
    db.load(f"{tmp_path}/allMeSH.zip=2013")
    db.load(named, tmp_path / "allMeSH.zip", mesh_year=2014)
    db.load(named, mesh_year=2018)
    assert rows(db, "SELECT mesh_year FROM snapshots") == [(2013,), (2014,), (2016,), (2018,)]


def test_a_snapshot_has_one_mesh_year(db):
    load_dump(db, 2014, [article(1, 2012, ["A"])], snapshot="mine")
    with pytest.raises(InputError, match="another --snapshot"):
        load_dump(db, 2015, [article(1, 2012, ["B"])], snapshot="mine")


def test_loading_more_years_of_a_file_adds_them(db, tmp_path):
    records = [article(1, 2012, ["A"]), article(2, 2013, ["A"]), article(3, 2012, ["Old"]), article(3, 2013, ["New"])]
    dump = write_dump(tmp_path / "allMeSH_2014.json", records)
    db.load(dump, years="2012")
    assert rows(db, HEADINGS) == [(1, "A")]
    db.load(dump, years=(2013, 2013))
    assert rows(db, HEADINGS) == [(1, "A"), (2, "A"), (3, "New")]


def test_a_collection_feeds_the_study_only_without_a_dump(db, tmp_path):
    db.load(write_csv(tmp_path / "export.csv", [Article(pmid, 2013, ["A"]) for pmid in (7, 8)]))
    assert rows(db, "SELECT snapshot, articles FROM study_years") == [("collection", 2)]
    load_dump(db, 2015, [article(1, 2014, ["A"])])
    assert rows(db, "SELECT year, snapshot FROM study_years") == [(2014, "bioasq-2015")]
    db.config(snapshot="collection")
    assert rows(db, "SELECT year, snapshot FROM study_years") == [(2013, "collection")]


def test_a_folder_is_read_by_workers_and_carries_on_after_a_bad_file(db, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_LEAST_WORTH_WORKERS", 0)
    monkeypatch.setattr(articles, "_COMMIT_SECONDS", 0)
    db = type(db)(db.warehouse.folder, threads=2)
    for number in range(1, 7):
        write_pubmed_xml(tmp_path / f"pubmed25n{number:04}.xml", [Article(number, 2020, [f"Topic {number}"])])
    (tmp_path / "pubmed25n0001.xml.md5").write_text("MD5(pubmed25n0001.xml)= 0123456789abcdef\n")
    whole = (tmp_path / "pubmed25n0004.xml").read_bytes()
    (tmp_path / "pubmed25n0004.xml").write_bytes(whole[:-60])
    with pytest.raises(InputError, match="pubmed25n0004"):
        db.load(tmp_path)
    assert rows(db, "SELECT pmid FROM articles ORDER BY pmid") == [(1,), (2,), (3,)]
    (tmp_path / "pubmed25n0004.xml").write_bytes(whole)
    assert db.load(tmp_path)["outcome"].to_list() == ["already loaded"] * 3 + ["loaded"] * 3
    assert rows(db, HEADINGS) == [(number, f"Topic {number}") for number in range(1, 7)]
    assert not list(db.warehouse.folder.glob("work/*"))
