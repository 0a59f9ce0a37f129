"""The SQL prompt. It connects for each statement, so an idle prompt keeps nobody from the warehouse."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from meshdb.api.database import MeshDB
from meshdb.commands.output import PRINTERS, print_records
from meshdb.errors import InputError, MeshdbError
from meshdb.stages.catalog import find_view, public_views
from meshdb.warehouse.statements import is_finished

_COMMANDS = {
    ".views": "list the views",
    ".describe": "VIEW: its columns and what they mean",
    ".format": "table, csv or json",
    ".help": "show this list",
    ".quit": "leave, as Ctrl-D does",
}
_LEAVING = (".quit", ".exit", "quit", "exit")


class Names(Completer):
    """Views after FROM or JOIN; elsewhere the columns of the views that the statement names, or else of all."""

    def __init__(self, columns: dict[str, list[str]]) -> None:
        self.columns = columns

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor.lower().lstrip()
        word = before if re.fullmatch(r"\.\w*", before) else re.split(r"\W", before)[-1]
        if word.startswith("."):
            names = list(_COMMANDS)
        elif re.search(r"\b(from|join|describe|summarize)\s+\w*$", before):
            names = list(self.columns)
        else:
            named = self.columns.keys() & set(re.findall(r"\w+", document.text.lower())) - {word}
            names = sorted({column for view in named or self.columns for column in self.columns[view]})
        return (Completion(name, -len(word)) for name in names if name.startswith(word))


def _is_command(text: str) -> bool:
    return text.startswith(".") or text.rstrip(";").lower() in _LEAVING


@Condition
def _is_unfinished() -> bool:
    text = get_app().current_buffer.text.strip()
    return bool(text) and not _is_command(text) and not is_finished(text)


def _history() -> History:
    path = Path.home() / ".meshdb_history"
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        return InMemoryHistory()
    path.touch(mode=0o600)
    return FileHistory(path)


@dataclass
class Prompt:
    db: MeshDB
    format: str
    write: bool

    def run(self) -> None:
        query = "SELECT table_name, list(column_name) FROM duckdb_columns() WHERE NOT internal GROUP BY ALL ORDER BY 1"
        with self.db.stream(query) as (_, rows):
            columns = {name: own for name, own in rows if name in public_views()}
        session: PromptSession[str] = PromptSession(
            "meshdb> ",
            history=_history(),
            completer=Names(columns),
            complete_while_typing=False,
            multiline=_is_unfinished,
            prompt_continuation="     .. ",
        )
        print(f"{self.db.warehouse.folder}\nEnd a statement with ;  Tab completes names, and .help lists the commands.")
        while True:
            try:
                text = session.prompt().strip()
                if text.rstrip(";").lower() in _LEAVING:
                    return
                if text:
                    self._answer(text)
            except EOFError:
                return
            except KeyboardInterrupt:
                continue
            except MeshdbError as error:
                print(f"error: {error}", file=sys.stderr)

    def _answer(self, text: str) -> None:
        if not _is_command(text):
            with self.db.stream(text, write=self.write) as (columns, rows):
                PRINTERS[self.format](columns, rows)
            return
        match text.rstrip(";").split():
            case [".views" | ".tables"]:
                print_records(self.db.views().to_dicts())
            case [".describe" | ".schema", view]:
                print_records(self.db.describe(view).to_dicts(), find_view(view).grain)
            case [".format", format] if format in PRINTERS:
                self.format = format
            case [".help"]:
                print("\n".join(f"{command:<10} {meaning}" for command, meaning in _COMMANDS.items()))
            case [command, *_] if command in _COMMANDS:
                raise InputError(f"{command}: {_COMMANDS[command]}")
            case _:
                raise InputError(f"there is no command {text!r}; .help lists them")
