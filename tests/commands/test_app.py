import subprocess
import sys
from pathlib import Path

import pytest

from tests.dumps import run_cli

ROOT = Path(__file__).parents[2]
HEAVY = {"torch", "transformers", "sklearn", "scipy", "faiss", "polars", "pyarrow", "numpy", "altair", "ray"}


@pytest.mark.parametrize("arguments", [["--help"], ["sql", "SELECT 1"], ["status"]])
def test_start_up_imports_nothing_heavy(studied, arguments):
    command = [sys.executable, "-X", "importtime", ROOT / "cli.py", "--warehouse", studied.warehouse.folder, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_the_warehouse_option_beats_the_variable_and_reading_creates_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("MESHDB_WAREHOUSE", str(tmp_path / "variable"))
    assert str(tmp_path / "after") in cli("status", "--warehouse", tmp_path / "after").stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("keep_top=0", "whole number from 1"),
        ("threshold=30", "at most 1"),
        ("threshold=nan", "at most 1"),
        ("years=2019-2013", "write 2013-2019"),
        ("neighbours=5", "did you mean neighbors"),
        ("snapshot=nope", "no snapshot 'nope'"),
        ("years", "has no value"),
    ],
)
def test_a_bad_setting_is_refused(cli, change, message):
    done = cli("config", change)
    assert done.exit_code == 1
    assert message in done.stderr


def test_settings_are_set_and_reset(db, cli):
    assert "2013-2019" in cli("config", "years=2013-2019", "Keep-Top=50").stdout
    cli("config", "years=")
    assert (db.config()["years"], db.config()["keep_top"]) == (None, 50)


def test_drift_prints_the_papers_tables_with_or_without_a_model(studied):
    printed = run_cli(studied, "drift").stdout
    assert all(title in printed for title in ("Table I.", "Table II.", "Table III.", "Figure.", "bioasq-2017"))
    studied.drop("linear")
    printed = run_cli(studied, "drift").stdout
    assert "Table III." in printed
    assert "no model yet" in printed
