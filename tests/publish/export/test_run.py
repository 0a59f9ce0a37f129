import csv
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

from meshdb.errors import InputError, WarehouseError
from tests.dumps import article, load_dump, rows, run_cli
from tests.examples import ABSTRACT_MARK

pytestmark = pytest.mark.xdist_group("examples")


def manifest_of(folder):
    return json.loads((folder / "manifest.json").read_text("utf-8"))


def everything_in(folder):
    return "".join(str(pq.read_table(file).to_pylist()) for file in folder.rglob("*.parquet"))


@pytest.fixture(scope="module")
def exported(example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    assert run_cli(example, "export", folder).exit_code == 0
    return folder


def test_three_libraries_read_the_views_exact_rows(example, exported):
    datasets = manifest_of(exported)["datasets"]
    assert {"year_headings", "predictions", "f1_scores", "drift_alerts", "weak_labels"} <= datasets.keys()
    with example.warehouse.read() as session:
        for name, entry in datasets.items():
            columns = ", ".join(f'"{column["name"]}"' for column in entry["columns"])
            expected = session.rows(f"SELECT {columns} FROM {name} ORDER BY ALL")
            path = exported / entry["files"][0]["path"].partition("/")[0]
            pattern = str(path / "*.parquet" if path.is_dir() else path)
            by_arrow = [tuple(row.values()) for row in pq.read_table(path).to_pylist()]
            assert duckdb.read_parquet(pattern).fetchall() == pl.read_parquet(pattern).rows() == by_arrow, name
            assert sorted(by_arrow, key=repr) == sorted(expected, key=repr), name
            assert path.is_dir() or by_arrow == expected
            assert entry["rows"] == len(expected)
            assert all(column["meaning"] for column in entry["columns"]), name


def test_the_manifest_and_readme_say_what_is_there(exported):
    manifest = manifest_of(exported)
    files = {path.relative_to(exported).as_posix(): path for path in exported.rglob("*") if path.is_file()}
    del files["manifest.json"]
    assert manifest["sha256"] == {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
    assert pq.read_metadata(files["predictions/2018.parquet"]).row_group(0).column(0).compression == "ZSTD"
    assert manifest["settings"]["years"] == "2015-2021"
    assert "allMeSH_2016.zip" in str(manifest["input_files"])
    assert "linear" in [model["model"] for model in manifest["models"]]
    assert "National Library of Medicine" in files["README.md"].read_text("utf-8")
    assert ABSTRACT_MARK not in everything_in(exported)


def test_f1_can_be_rechecked_from_the_files_alone(exported):
    def read(name):
        return pl.read_parquet(exported / name)

    judged = set(read("predicted_articles").filter(model="linear")["pmid"])
    true = {row for row in read("year_headings").select("year", "descriptor", "pmid").rows() if row[2] in judged}
    given = read("predictions").filter(pl.col("score") >= 0.3, model="linear").select("year", "descriptor", "pmid")
    hits, misses = (Counter(row[:2] for row in each) for each in (true & set(given.rows()), true - set(given.rows())))
    scores = read("f1_scores.parquet").filter(model="linear").select("year", "descriptor", "tp", "fn").rows()
    assert scores == [(year, name, hits[year, name], misses[year, name]) for year, name, *_ in scores] != []


def test_the_same_warehouse_gives_the_same_bytes(example, exported, tmp_path):
    example.export(tmp_path, "predictions", "drift-tests")
    again = manifest_of(tmp_path)["sha256"]
    del again["README.md"]
    assert again.items() < manifest_of(exported)["sha256"].items()


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("FROM articles LIMIT 3; -- a note", ["pmid", "year", "journal", "title", "indexing_method", "completed"]),
        ("SELECT pmid, lower(abstract) AS a, len(abstract) AS n FROM articles", ["pmid", "n"]),
        ("SELECT pmid, [to_json(texts)] AS whole FROM mesh.main.texts", ["pmid"]),
        ("SELECT title FROM articles WHERE abstract ILIKE '%iron%'", ["title"]),
        ("SELECT descriptor, evidence AS why FROM weak_labels", ["descriptor"]),
        ("SELECT 1 AS n, (SELECT max(abstract) FROM texts) AS longest", ["n"]),
        ("PIVOT (FROM articles WHERE year = 2015) ON year USING first(abstract) GROUP BY pmid", ["pmid"]),
        ("SELECT descriptor, evidence FROM drift_alerts", ["descriptor", "evidence"]),
    ],
)
def test_no_query_carries_abstracts_out_unasked(example, tmp_path, query, kept):
    example.export(tmp_path, query=query)
    assert pl.read_parquet(tmp_path / "query.parquet").columns == kept


@pytest.mark.parametrize(
    "query",
    [
        "SELECT abstract FROM articles",
        "SELECT pmid, unnest(string_split(abstract, '.')) AS sentence FROM articles",
        "SELECT DISTINCT 1 AS n, abstract FROM articles",
        "SELECT 1; SELECT 2",
    ],
)
def test_a_query_that_cannot_be_made_safe_is_refused(example, tmp_path, query):
    with pytest.raises(InputError, match=r"--text|one SELECT"):
        example.export(tmp_path / "out", query=query)
    assert list(tmp_path.iterdir()) == []


def test_training_sets_open_in_hugging_face_datasets_with_text_on_request(example, tmp_path):
    names = ["training_sets", "weak_training_sets", "weak_labels", "articles"]
    example.export(tmp_path / "bare", *names)
    assert ABSTRACT_MARK not in everything_in(tmp_path / "bare")
    example.export(tmp_path / "full", *names, text=True)
    script = (
        "import datasets, json, os; load = datasets.load_dataset; "
        "print(json.dumps([load(os.getcwd(), 'training_sets', split='2016').to_list(), "
        "load(os.getcwd(), 'weak_training_sets', split='train').to_list()]))"
    )
    environment = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "full", env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    year, weak = json.loads(done.stdout)
    true = "SELECT pmid, descriptor FROM year_headings SEMI JOIN study_descriptors USING (descriptor) WHERE year = 2016"
    for dataset, query in ((year, true), (weak, "SELECT pmid, descriptor FROM weak_labels")):
        assert {(row["pmid"], label) for row in dataset for label in row["labels"]} == set(rows(example, query))
        assert all(ABSTRACT_MARK in row["abstract"] for row in dataset)
    assert any(row["labels"] == [] for row in weak)


def test_csv_keeps_formulas_as_text_and_the_querys_order(example, tmp_path):
    query = """SELECT t AS "=a,b", [t, 'é'] AS names, -1 AS n
        FROM (VALUES ('=1+1'), ('@x'), ('-y"')) v(t) ORDER BY t DESC"""
    example.export(tmp_path, query=query, format="csv")
    assert (tmp_path / "query.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "query.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [
            ["'=a,b", "names", "n"],
            ["'@x", "'@x; é", "-1"],
            ["'=1+1", "'=1+1; é", "-1"],
            ["'-y\"", "'-y\"; é", "-1"],
        ]


def test_stale_results_are_left_out_refused_or_marked(studied, tmp_path):
    studied.config(min_f1=0.2)
    with pytest.raises(WarehouseError, match="meshdb drift"):
        studied.export(tmp_path / "out", "f1_outliers")
    load_dump(studied, 2017, [article(9, 2016, ["Humans", "Bone"])])
    for wanted in ({}, {"query": "SELECT avg(f1) FROM f1_scores"}):
        with pytest.raises(WarehouseError, match="stale model linear"):
            studied.export(tmp_path / "out", **wanted)
    studied.export(tmp_path / "out", allow_stale=True)
    manifest = manifest_of(tmp_path / "out")
    assert "stale" in manifest["left_out"]["f1_outliers"]
    assert not (tmp_path / "out" / "f1_outliers.parquet").exists()
    assert manifest["datasets"]["f1_scores"]["stale_models"] == ["linear"]
    assert manifest["datasets"]["year_sizes"]["stale_models"] == []


def test_a_mistyped_name_gets_a_suggestion(example, tmp_path):
    assert "did you mean f1_scores" in run_cli(example, "export", tmp_path, "f1_score").stderr
