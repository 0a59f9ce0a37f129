import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from meshdb.commands.prompt import Names, Prompt


@pytest.fixture
def type_in(db, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("HOME", str(tmp_path))

    def typed(keys):
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys + "\x03\x04")  # Ctrl-C, then Ctrl-D
            Prompt(db, "csv", write=False).run()
        return capsys.readouterr()

    return typed


def test_statements_span_lines_survive_mistakes_and_are_remembered(type_in, tmp_path):
    printed = type_in("FROM nowhere;\rSELECT 'é;\r' = '' AS a,\r6 * 7 AS b; -- done\r")
    assert printed.out.endswith("a,b\nfalse,42\n")
    assert "nowhere" in printed.err
    assert "6 * 7 AS b" in (tmp_path / ".meshdb_history").read_text("utf-8")


def test_views_are_listed_and_described(type_in):
    printed = type_in(
        ".views\r.describe f1_scores\r.describe f1_score\r.format json\rSELECT 1 AS n;\r.quit\rSELECT 77;\r"
    )
    assert "cooccurrence_drift" in printed.out
    assert "2 tp / (2 tp + fp + fn)" in printed.out
    assert printed.out.endswith('{"n":1}\n]\n')
    assert "did you mean f1_scores" in printed.err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SELECT * FROM f|", ["files"]),
        (".describe h|", ["hosts"]),
        ("SELECT h.f| FROM hosts h", ["field"]),
        ("SELECT F|", ["field", "file"]),
        (".v|", [".views"]),
    ],
)
def test_completion(text, expected):
    names = Names({"files": ["file"], "hosts": ["field", "host"]})
    document = Document(text.replace("|", ""), text.index("|"))
    assert [completion.text for completion in names.get_completions(document, CompleteEvent())] == expected
