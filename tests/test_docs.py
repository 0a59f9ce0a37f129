"""Runs the manual.

Each page gets its own copy of the folder that tests/examples.py describes, with a full warehouse in ./warehouse.
Its `sql` and `python` blocks, and the `meshdb` lines of its `sh` blocks, run there in order and must succeed.
"""

import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import meshdb
from docs.generate import DOCS, PAGES
from meshdb.commands.app import app
from meshdb.commands.checking import FINDINGS_STATUS
from tests.examples import example_folder

MANUAL = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
_COMMAND = re.compile(r"^(?:\$ )?(?:\S*/)?meshdb (.*)", re.MULTILINE)


def examples(page):
    for block in MarkdownIt().parse(page.read_text("utf-8")):
        if block.info in ("sql", "python"):
            yield block.info, block.content
        elif block.info in ("sh", "bash", "shell", "console"):
            yield from (("sh", line) for line in _COMMAND.findall(block.content.replace("\\\n", " ")))


def run_command(line):
    words = takewhile(lambda word: word not in (">", "|", "||", "&&"), shlex.split(line, comments=True))
    arguments = [each for word in words for each in expanded(word)]
    done = CliRunner().invoke(app, arguments, input="SELECT 1", catch_exceptions=False)
    assert done.exit_code == (FINDINGS_STATUS if arguments[0] == "check" else 0), f"meshdb {line}\n{done.stderr}"


def expanded(word):
    is_pattern = re.fullmatch(r"[\w./\[\]-]*[*?\[][\w./*?\[\]-]*", word)
    return sorted(map(str, Path().glob(word))) or [word] if is_pattern else [word]


@pytest.mark.xdist_group("examples")
@pytest.mark.parametrize("page", [page for page in MANUAL if any(examples(page))], ids=lambda page: page.name)
def test_every_example_runs(page, tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(example_folder(tmp_path_factory.getbasetemp()), tmp_path / "examples"))
    monkeypatch.delenv("MESHDB_WAREHOUSE", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "datasets"))
    names = {}
    for language, example in examples(page):
        if language == "sh":
            run_command(example)
        elif language == "python":
            exec(example, names)
        else:
            answer = meshdb.open().sql(example)
            assert len(answer) or page.name != "cookbook.md", example


@pytest.mark.parametrize("file", PAGES)
def test_the_references_are_current(file):
    assert (DOCS / file).read_text("utf-8") == PAGES[file](), "run `python -m docs.generate`"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
