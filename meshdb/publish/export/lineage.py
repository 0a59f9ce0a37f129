"""Which stored columns a result is made from, read off DuckDB's plan so that no alias or function hides them."""

import json
from collections.abc import Iterator
from typing import Any

from meshdb.errors import InputError
from meshdb.warehouse import Session
from meshdb.warehouse.session import quoted

_COPYRIGHTED = {("texts", "abstract"), ("scored_candidates", "evidence")}
_NUMBERS = ("INT", "DOUBLE", "FLOAT", "BOOLEAN", "INT[]", "INTEGER", "DOUBLE[]", "FLOAT[]", "INTEGER[]")


def columns_read(session: Session, query: str) -> set[tuple[str, str]]:
    """Each table and column that the scans pass on. One that only filters within its scan is not among them."""
    plan = json.loads(session.rows(f"EXPLAIN (FORMAT json) {query}")[0][1])
    return set(_scanned(plan))


def _scanned(nodes: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        details = node.get("extra_info", {})
        columns = details.get("Projections", [])
        if table := details.get("Table"):
            for column in [columns] if isinstance(columns, str) else columns:
                yield table.rpartition(".")[2], column
        yield from _scanned(node.get("children", []))


def text_columns(session: Session, source: str, types: dict[str, str]) -> list[str]:
    """The result's columns that hold abstracts or their sentences."""

    def reads_text(columns: str) -> bool:
        return bool(columns_read(session, f"SELECT {columns} FROM {source}") & _COPYRIGHTED)

    if not reads_text("*"):
        return []
    worded = [name for name, kind in types.items() if not kind.endswith(_NUMBERS)]
    suspects = [name for name in worded if reads_text(quoted(name))]
    if suspects and reads_text("1"):
        raise InputError(
            f"the query reads abstracts or evidence sentences, and they may reach {', '.join(suspects)}; "
            "select only numbers such as pmid, or allow them with --text"
        )
    return suspects
