"""Printing rows as an aligned table, CSV or JSON."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from meshdb.publish.cells import spreadsheet_text

Row = Sequence[Any]
Formatter = Callable[[Any], str]

MOST_TABLE_ROWS = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_IDENTIFYING = re.compile(r"year$|^year_(from|to)$|pmid|release|introduced|through$|_id$|^from$|^to$")


def percent_change(change: float) -> str:
    return f"{change:+.1%}"


def plain(text: str) -> str:
    """Text that cannot move a terminal's cursor or change its state."""
    return _CONTROL.sub(" ", text)


def _shown(value: Any, column: str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value) if _IDENTIFYING.search(column) or abs(value) < 10_000 else f"{value:,}"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.1f}"
    if isinstance(value, list):
        return "; ".join(_shown(item, column) for item in value)
    return "NULL" if value is None else plain(str(value))


def print_table(
    columns: Sequence[str], rows: Iterable[Row], formats: Mapping[str, Formatter] | None = None, null: str = "NULL"
) -> None:
    """Numbers are aligned right. Nothing is wrapped or cut, so that a name can be copied whole."""
    remaining = iter(rows)
    shown = list(islice(remaining, MOST_TABLE_ROWS))

    def cell(value: Any, column: str) -> str:
        if value is None:
            return null
        return formats[column](value) if formats and column in formats else _shown(value, column)

    cells = [[cell(value, column) for value, column in zip(row, columns, strict=True)] for row in shown]
    header = [plain(column) for column in columns]
    widths = [max(map(len, texts)) for texts in zip(header, *cells, strict=True)]
    numeric = [any(_is_number(row[place]) for row in shown) for place in range(len(columns))]
    for line in (header, ["-" * width for width in widths], *cells):
        padded = (
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(line, widths, numeric, strict=True)
        )
        print("  ".join(padded).rstrip())
    if next(remaining, None) is not None:
        print(f"only the first {MOST_TABLE_ROWS:,} rows are shown; --format csv or json gives all", file=sys.stderr)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def print_records(
    records: Sequence[Mapping[str, Any]], title: str | None = None, formats: Mapping[str, Formatter] | None = None
) -> None:
    """A titled table for people, followed by a blank line; nothing if there are no records."""
    if records:
        if title:
            print(title)
        print_table(list(records[0]), [list(record.values()) for record in records], formats, null="-")
        print()


def _json(value: object) -> str:
    import msgspec

    return msgspec.json.encode(value, enc_hook=str).decode()


def print_csv(columns: Sequence[str], rows: Iterable[Row]) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return spreadsheet_text(value)
        return _json(value) if isinstance(value, bool | list | tuple | dict) else value

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def print_json(columns: Sequence[str], rows: Iterable[Row]) -> None:
    """An array of objects, one on each line. A repeated column name gets a number."""
    import msgspec

    encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
    keys = [f"{name}_{n}" if (n := columns[:place].count(name)) else name for place, name in enumerate(columns)]
    print("[", end="")
    for number, row in enumerate(rows):
        print(",\n" if number else "\n", encoder.encode(dict(zip(keys, row, strict=True))).decode(), sep="", end="")
    print("\n]")


PRINTERS: dict[str, Callable[[Sequence[str], Iterable[Row]], None]] = {
    "table": print_table,
    "csv": print_csv,
    "json": print_json,
}
