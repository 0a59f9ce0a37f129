"""Writes the command and view references from the code: `python -m docs.generate`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

import meshdb
from meshdb.commands.app import app
from meshdb.stages.catalog import public_views
from meshdb.warehouse.scripts import views

DOCS = Path(__file__).parent
_NOTICE = "Written from the code by `python -m docs.generate`."


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def _commands(command: Any, context: typer.Context) -> Iterator[tuple[Any, typer.Context]]:
    for name, inner in command.commands.items():
        own = typer.Context(inner, parent=context, info_name=name)
        yield from _commands(inner, own) if hasattr(inner, "commands") else [(inner, own)]


def _parameters(command: Any, context: typer.Context, leaving_out: set[str]) -> str:
    records = (each.get_help_record(context) for each in command.params if each.name not in leaving_out)
    rows = [[f"`{typed}`", " ".join(meaning.split())] for typed, meaning in filter(None, records)]
    return _table(["Argument or option", "Meaning"], rows)


def commands_page() -> str:
    root = typer.main.get_command(app)
    context = typer.Context(root, info_name="meshdb")
    parts = [
        f"# Commands\n\n{_NOTICE} `--help` after any command says the same.\n",
        "## Options of every command\n",
        _parameters(root, context, set()),
    ]
    for command, own in _commands(root, context):
        usage = " ".join([own.command_path, *command.collect_usage_pieces(own)])
        parts += [f"## {own.command_path}\n", f"```text\n{usage}\n```\n", f"{command.help}\n"]
        parts.append(_parameters(command, own, {str(each.name) for each in root.params}))
    return "\n".join(filter(None, parts))


def views_page() -> str:
    index = ", ".join(f"[{name}](#{name})" for name in public_views())
    parts = [f"# Views\n\n{_NOTICE} Each view's SQL is the file of its name under `sql/views`.\n", f"{index}\n"]
    with tempfile.TemporaryDirectory() as folder:
        db = meshdb.open(folder)
        db.warehouse.create()
        for name, view in public_views().items():
            rows = [[f"`{column}`", kind, meaning] for column, kind, meaning in db.describe(name).iter_rows()]
            parts += [f"## {name}\n", f"{view.grain}\n", _table(["Column", "Type", "Meaning"], rows)]
    parts.append("## Table macros\n")
    parts += [f"- {view.grain}\n" for view in views().values() if view.is_public and view.is_macro]
    return "\n".join(parts)


PAGES = {"commands.md": commands_page, "views.md": views_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), "utf-8")
