"""Writing one dataset's rows. DuckDB streams them, and its sorts spill to disk, so none has to fit in memory."""

import csv
import io
import shutil
from collections.abc import Callable
from pathlib import Path

from meshdb.publish.cells import FORMULA_STARTS, spreadsheet_text
from meshdb.publish.export.datasets import Dataset
from meshdb.warehouse import Session
from meshdb.warehouse.folder import ROW_GROUP_ROWS
from meshdb.warehouse.session import literal, quoted

Types = dict[str, str]
_PARQUET = f"FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {ROW_GROUP_ROWS}"
_NUMBERS = ("INT", "INTEGER", "DOUBLE", "FLOAT")


def column_types(session: Session, source: str) -> Types:
    """Parquet has no 128-bit integer, which is what DuckDB's sums are, and would store it as a float."""
    described = session.rows(f"DESCRIBE FROM {source}")
    return {name: "BIGINT" if kind == "HUGEINT" else kind for name, kind, *_ in described}


def _parquet(session: Session, query: str, types: Types, path: Path) -> int:
    return int(session.value(f"COPY ({query}) TO {literal(str(path))} ({_PARQUET})"))


def _cell(name: str, kind: str) -> str:
    column = quoted(name)
    if kind.endswith(_NUMBERS) or (kind.startswith("DECIMAL") and kind.endswith(")")):
        return column
    text = f"array_to_string({column}, '; ')" if kind == "VARCHAR[]" else f"{column}::VARCHAR"
    starts = ", ".join(map(literal, FORMULA_STARTS))
    return f"CASE WHEN left({text}, 1) IN ({starts}) THEN '''' || {text} ELSE {text} END"


def _csv(session: Session, query: str, types: Types, path: Path) -> int:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(map(spreadsheet_text, types))
    cells = ", ".join(_cell(name, kind) for name, kind in types.items())
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    prefix = literal("\ufeff" + header.getvalue())
    options = f"FORMAT csv, HEADER false, PREFIX {prefix}, SUFFIX '\n'"
    return int(session.value(f"COPY (SELECT {cells} FROM ({query})) TO {literal(str(path))} ({options})"))


WRITERS: dict[str, Callable[[Session, str, Types, Path], int]] = {"parquet": _parquet, "csv": _csv}


def write_dataset(session: Session, dataset: Dataset, types: Types, folder: Path, format: str) -> dict[Path, int]:
    """Returns each file with its number of rows."""
    write = WRITERS[format]
    columns = ", ".join(
        f"{quoted(name)}::BIGINT AS {quoted(name)}" if kind == "BIGINT" else quoted(name)
        for name, kind in types.items()
    )
    rows = f"SELECT {columns} FROM {dataset.source}"
    if dataset.query:
        # DuckDB runs a PIVOT as several statements, and a COPY of one does not return its count.
        session.execute(f"CREATE TEMP TABLE exported AS {rows}")
        rows = "FROM exported"
    if not dataset.is_by_year:
        path = folder / f"{dataset.name}.{format}"
        return {path: write(session, rows if dataset.has_own_order else f"{rows} ORDER BY ALL", types, path)}

    # One pass over the view splits it, so that only a year at a time is sorted.
    unsorted, own_folder = folder / "unsorted", folder / dataset.name
    own_folder.mkdir()
    session.execute(
        f"COPY (SELECT *, coalesce(year::VARCHAR, 'undated') AS split FROM ({rows})) TO {literal(str(unsorted))} "
        f"({_PARQUET}, COMPRESSION_LEVEL 1, PARTITION_BY split)"
    )
    written = {}
    for part in sorted(unsorted.glob("split=*")):
        session.register_parquet("one_year", sorted(part.iterdir()))
        path = own_folder / f"{part.name.removeprefix('split=')}.{format}"
        written[path] = write(session, "FROM one_year ORDER BY ALL", types, path)
    shutil.rmtree(unsorted, ignore_errors=True)
    if not written:
        path = own_folder / f"empty.{format}"
        written[path] = write(session, f"{rows} LIMIT 0", types, path)
    return written
