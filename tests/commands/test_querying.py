import csv
import io
import json

import pytest

from tests.dumps import article, load_dump, rows, run_cli

QUERY = "SELECT 'a,\"b\"' AS text, 2014 AS year, 0.25 AS share, ['x', 'y'] AS names, NULL AS nothing"


def test_three_formats(cli):
    assert json.loads(cli("sql", QUERY, "--format", "json").stdout) == [
        {"text": 'a,"b"', "year": 2014, "share": 0.25, "names": ["x", "y"], "nothing": None}
    ]
    assert list(csv.reader(io.StringIO(cli("sql", QUERY, "--format", "csv").stdout))) == [
        ["text", "year", "share", "names", "nothing"],
        ['a,"b"', "2014", "0.25", '["x","y"]', ""],
    ]
    assert cli("sql", QUERY).stdout.splitlines()[2].split() == ['a,"b"', "2014", "0.25", "x;", "y", "NULL"]
    assert json.loads(cli("sql", "SELECT 1 WHERE false", "--format", "json").stdout) == []


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(cli):
    assert cli("sql", "SELECT '=1+1' AS a, -1 AS b", "--format", "csv").stdout == "a,b\n'=1+1,-1\n"
    assert "\x1b" not in cli("sql", "SELECT chr(27) || '[2J' AS a").stdout


def test_a_script_on_stdin_and_writing_only_on_request(db, cli):
    refused = cli("sql", "CREATE TABLE mine AS SELECT 1 AS n")
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "--write" in refused.stderr
    script = "CREATE TABLE mine AS SELECT 1 AS n; -- a note\nSELECT n + 1 AS n FROM mine;"
    assert cli("sql", "--write", "--format", "csv", stdin=script).stdout == "n\n2\n"
    assert rows(db, "FROM mine") == [(1,)]


def test_a_mistake_gets_a_message_and_no_traceback(cli):
    done = cli("sql", "SELECT * FROM year_size")
    assert done.exit_code == 1
    assert done.stderr.startswith("error: ")
    assert "year_sizes" in done.stderr


def test_an_empty_result_comes_with_its_cause(db, cli):
    assert "no articles are loaded" in cli("sql", "FROM year_sizes").stderr
    load_dump(db, 2014, [article(1, 2013, ["A", "B"])])
    assert "only one year" in cli("sql", "FROM cooccurrence_drift").stderr
    assert "only one year" in cli("drift").stderr
    load_dump(db, 2015, [article(2, 2014, ["A", "B"])])
    assert "too few descriptors" in cli("sql", "select * from Cooccurrence_Drift").stderr
    db.config(drop_top=0)
    assert "no model yet" in cli("sql", "FROM f1_deltas").stderr
    assert "no MeSH release" in cli("sql", "FROM descriptor_changes").stderr
    assert cli("sql", "FROM cooccurrence_drift WHERE descriptor = 'C'").stderr == ""


@pytest.mark.parametrize("name", ["x'; DROP TABLE records; --", "../outside", "[b]old[/b]"])
def test_a_name_stays_text(studied, name):
    assert run_cli(studied, "train", "--classifier", "linear", "--name", name, "--sample", 30).exit_code == 0
    assert name in run_cli(studied, "status").stdout
    assert not (studied.warehouse.folder / "outside").exists()
    assert run_cli(studied, "drop", "model", name).stdout == f"dropped model {name}\n"
