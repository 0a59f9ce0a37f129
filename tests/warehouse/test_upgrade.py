import json
import shutil
from pathlib import Path

import pytest

import meshdb
from meshdb.errors import QueryError, WarehouseError
from meshdb.warehouse import Warehouse, folder, scripts, upgrade
from tests.dumps import rows


def test_there_is_a_script_for_each_format():
    assert [version for version, _ in scripts.migrations()] == list(range(1, upgrade.FORMAT_VERSION + 1))


def unpacked(folder, version):
    """Each archive was written by the release that introduced its format, and is never written again."""
    shutil.unpack_archive(Path(__file__).with_name(f"synthetic-format-{version}.tar.xz"), folder, filter="data")
    return meshdb.open(folder)


def assert_answers_as_when_written(db):
    with db.warehouse.read() as session:
        for query, expected in json.loads((db.warehouse.folder / "answers.json").read_text()).items():
            assert expected
            assert [list(row) for row in session.rows(query)] == expected, query


def test_a_read_only_warehouse_of_an_older_format_opens_unchanged(tmp_path, monkeypatch):
    db = unpacked(tmp_path, 1)
    monkeypatch.setattr(Warehouse, "is_writable", False)
    before = db.warehouse.database.read_bytes()
    assert_answers_as_when_written(db)
    assert db.describe("study_descriptors")["column"].to_list() == ["descriptor", "ui"]
    with pytest.raises(QueryError, match="--write"):
        db.sql("DELETE FROM kept_f1_counts")
    assert db.warehouse.database.read_bytes() == before


@pytest.mark.parametrize("version", range(1, upgrade.FORMAT_VERSION + 1))
def test_a_warehouse_of_each_format_opens_whole(tmp_path, version):
    db = unpacked(tmp_path, version)
    assert_answers_as_when_written(db)
    assert db.verify().is_empty()
    db.config(years="2015-2019")
    assert db.predict("linear")["year"].max() == 2019


def test_an_upgrade_refreshes_meshdbs_views_and_leaves_the_users_own(studied):
    studied.sql(
        "CREATE TABLE notes AS SELECT 1 AS n; CREATE VIEW mine AS SELECT count(*) FROM study_years; "
        "CREATE OR REPLACE VIEW year_sizes AS SELECT 'old'; CREATE VIEW retired AS SELECT 1; "
        "UPDATE warehouse_format SET views_digest = 'older', views = list_append(views, 'retired')",
        write=True,
    )
    assert rows(studied, "SELECT count(year) FROM year_sizes") == rows(studied, "FROM mine") == [(4,)]
    assert rows(studied, "FROM notes") == [(1,)]
    with pytest.raises(QueryError, match="retired"):
        rows(studied, "FROM retired")


def test_a_users_table_with_a_new_views_name_is_kept(db, caplog):
    db.sql(
        "DROP VIEW f1_trend; CREATE TABLE f1_trend AS SELECT 'mine'; UPDATE warehouse_format "
        "SET views_digest = 'older', views = [name FOR name IN views IF name <> 'f1_trend']",
        write=True,
    )
    assert rows(db, "FROM f1_trend") == [("mine",)]
    assert "your own f1_trend" in caplog.text


def test_a_migration_is_all_or_nothing_and_a_newer_format_is_refused(db, monkeypatch):
    current, known = upgrade.FORMAT_VERSION, scripts.migrations()

    def next_release(patch, script):
        for module in (upgrade, folder):
            patch.setattr(module, "FORMAT_VERSION", current + 1)
        patch.setattr(scripts, "migrations", lambda: [*known, (current + 1, script)])

    with monkeypatch.context() as patch:
        next_release(patch, "UPDATE settings SET keep_top = 1; SELECT error('halfway')")
        with pytest.raises(QueryError, match="halfway"):
            db.status()
    assert db.config()["keep_top"] == 300
    with monkeypatch.context() as patch:
        next_release(patch, "UPDATE settings SET keep_top = 1")
        assert db.config()["keep_top"] == 1
    with pytest.raises(WarehouseError, match=f"has format {current + 1}.*upgrade meshdb"):
        db.status()
