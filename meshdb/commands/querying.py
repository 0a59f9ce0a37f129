"""meshdb sql"""

import sys
from typing import Annotated, Literal

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.output import PRINTERS


def sql(
    db: MeshDB,
    query: Annotated[
        str | None, typer.Argument(help="The query. Without one: a prompt, or a script piped to stdin.")
    ] = None,
    format: Annotated[Literal["table", "csv", "json"], typer.Option(help="How to print the rows.")] = "table",
    write: Annotated[bool, typer.Option("--write", help="Allow statements that change the warehouse.")] = False,
) -> None:
    """Run SQL on the warehouse, and print the last statement's result."""
    if query is None and sys.stdin.isatty():
        from meshdb.commands.prompt import Prompt

        Prompt(db, format, write).run()
        return
    with db.stream(sys.stdin.read() if query in (None, "-") else str(query), write=write) as (columns, rows):
        PRINTERS[format](columns, rows)
