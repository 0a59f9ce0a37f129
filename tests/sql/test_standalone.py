"""The file without meshdb: stock DuckDB, old and new, under another name."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from meshdb.stages import kept
from meshdb.warehouse.scripts import views
from tests.dumps import rows
from tests.formats import Descriptor, write_mesh_xml

OLD_DUCKDB = Path(sys.prefix) / "duckdb-1.2"  # installed by `make test`
PUBLIC = [view.name for view in views().values() if view.is_public and not view.is_macro]
READ_ALL = """
import duckdb, json, sys
connection = duckdb.connect()
connection.execute(f"SET enable_progress_bar = false; ATTACH '{sys.argv[1]}' AS elsewhere (READ_ONLY)")
found = {view: connection.execute(f"FROM elsewhere.{view}").fetchall() for view in sys.argv[2:]}
found["neighbors"] = connection.execute("USE elsewhere; FROM neighbors('Bone', 2014)").fetchall()
print(json.dumps([duckdb.__version__, {view: sorted(map(repr, rows)) for view, rows in found.items()}]))
"""


def read_with_stock_duckdb(db, **environment):
    command = [sys.executable, "-c", READ_ALL, db.warehouse.database, *PUBLIC]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.skipif(not OLD_DUCKDB.is_dir(), reason="DuckDB 1.2 is not installed beside the current one")
def test_every_view_gives_the_same_rows_in_duckdb_1_2(studied, tmp_path, monkeypatch):
    bone = Descriptor("D000001", "Bone", ["A01"])
    skull = Descriptor("D000002", "Skull", ["A01.100"], previous_indexing=["Bone (1966-2016)"])
    studied.load(
        write_mesh_xml(tmp_path / "desc2016.xml", [bone]), write_mesh_xml(tmp_path / "desc2017.xml", [bone, skull])
    )
    monkeypatch.setattr(kept, "LEAST_ARTICLES", 0)
    studied.drift()
    studied.sql("DELETE FROM kept_year_coverage; DELETE FROM kept_f1_counts", write=True)  # some kept, some counted
    old_version, old = read_with_stock_duckdb(studied, PYTHONPATH=str(OLD_DUCKDB))
    _, new = read_with_stock_duckdb(studied)
    assert old_version.startswith("1.2.")
    assert all(old[view] for view in ("f1_outliers", "cooccurrence_sets", "hosts", "descriptor_parents", "neighbors"))
    assert old == new


def test_every_view_table_and_public_column_has_a_comment(db):
    assert rows(db, "SELECT view_name FROM duckdb_views() WHERE NOT internal AND comment IS NULL") == []
    assert rows(db, "SELECT table_name FROM duckdb_tables() WHERE comment IS NULL") == []
    bare = "SELECT table_name, column_name FROM duckdb_columns() WHERE comment IS NULL AND list_contains(?, table_name)"
    assert rows(db, bare, [PUBLIC]) == []


@pytest.mark.parametrize("name", ["descriptor", "neighbor", "host", "source"])
def test_each_name_has_its_ui_beside_it(db, name):
    query = "SELECT table_name FROM duckdb_columns() WHERE column_name = ? AND list_contains(?, table_name)"
    named = set(rows(db, query, [name, PUBLIC]))
    assert named
    assert named <= set(rows(db, query, ["ui" if name == "descriptor" else f"{name}_ui", PUBLIC]))


def test_views_have_one_row_per_key(studied):
    keys = {
        "articles": "pmid",
        "headings": "snapshot, pmid, descriptor",
        "descriptors": "descriptor",
        "year_articles": "pmid",
        "descriptor_usage": "year, descriptor",
        "cooccurrence_sets": "year, descriptor, rank",
        "predictions": "model, pmid, descriptor",
        "f1_scores": "model, year, descriptor",
        "f1_outliers": "model, year_from, rank",
        "drift_comparison": "model, year_from, descriptor",
    }
    for view, key in keys.items():
        [(count, distinct)] = rows(studied, f"SELECT count(*), count(DISTINCT ({key})) FROM {view}")
        assert count == distinct > 0, view
