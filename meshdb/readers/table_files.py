"""The rows of a Parquet, CSV, TSV, JSON Lines or xlsx file, as cells by field."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain, islice
from typing import Any

import pyarrow as pa

from meshdb.errors import MeshdbError
from meshdb.readers import limits
from meshdb.readers.fields import BadValue
from meshdb.readers.schemas import BATCH_ROWS
from meshdb.readers.source import EMPTY, Source
from meshdb.readers.table_columns import PMID_SPELLINGS, Columns

Cells = dict[str, object]
Placed = tuple[int, Cells]  # with the number of the line or row

PARQUET_START, ZIP_START = b"PAR1", b"PK\x03\x04"
_SEPARATORS = ",\t;|"
_TOP_ROWS = 30  # the header is among these
_TOP_CHARACTERS = 1 << 17
_JSON_LINE = re.compile(r'\s*\{\s*"[^\r\n]*\}[ \t]*(?:[\r\n]\s*(?:\{|\Z)|\Z)')
_PMID_ONLY = Columns({"pmid": PMID_SPELLINGS}, [], [], {})


def _is_blank(row: Sequence[object]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in row)


def _top_rows(head: str, separator: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):  # not this separator, or not a table
        for row in csv.reader(io.StringIO(head[:_TOP_CHARACTERS], newline=None), delimiter=separator):
            if not _is_blank(row):
                rows.append(row)
            if len(rows) == _TOP_ROWS:
                break
    return rows


def _has_numbered_rows(rows: list[list[str]]) -> bool:
    body = rows[1:-1] or rows[1:]  # the last may be cut off
    if not body or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in body):
        return False
    return any(all(cell.strip().isdigit() for cell in column) for column in zip(*body, strict=True))


def is_text_table(head: str) -> bool:
    """Whether text is JSON Lines, or has a header with a PMID column, or is a grid with a column that may be one."""
    if head.lstrip()[:1] in "{[":
        return bool(_JSON_LINE.match(head))
    for separator in _SEPARATORS:
        rows = _top_rows(head, separator)
        is_markdown = separator == "|" and any(set("".join(row)) <= set("-: ") for row in rows)
        has_header = any(_PMID_ONLY.positions(row) and (len(row) > 1 or row is rows[0]) for row in rows)
        if not is_markdown and (has_header or _has_numbered_rows(rows)):
            return True
    return False


def _grid_cells(rows: Iterable[tuple[int, Sequence[object]]], columns: Columns) -> Iterator[Placed]:
    filled = ((number, row) for number, row in rows if not _is_blank(row))
    top = list(islice(filled, _TOP_ROWS))
    if not top:
        raise BadValue(EMPTY)
    at = columns.header_among([row for _, row in top])
    header = top[at][1]
    positions = columns.checked_positions(header)
    is_text, is_ragged, short = isinstance(header, list), False, None
    for number, row in chain(top[at + 1 :], filled):
        is_ragged, short = is_ragged or bool(short), None
        if row == header:  # tables that were joined keep their headers
            continue
        if is_text and not _is_blank(row[len(header) :]):
            raise BadValue(f"row {number:,} has more cells than the header; quote the cells that hold the separator")
        if len(row) <= max(positions.values()):
            short = number
        yield number, {field: row[at] if at < len(row) else None for field, at in positions.items()}
    if is_text and short and not is_ragged:
        raise BadValue(f"ends inside row {short:,}; export it again")


def _is_unquoted(head: str, separator: str) -> bool:
    """Much TSV is written with no quoting at all, which shows where a title opens with a quotation."""
    return separator == "\t" and bool(re.search(r'\t"[^"\t\r\n]*+"[^"\t\r\n]', head))


def _delimited_rows(source: Source, separator: str, is_unquoted: bool) -> Iterator[tuple[int, list[str]]]:
    size = 0

    def lines() -> Iterator[str]:
        nonlocal size
        for line in source.lines():
            size += len(line) + 1
            if size > limits.RECORD_CHARACTERS:
                raise csv.Error(f"it {limits.TOO_LARGE}")
            yield line + "\n"

    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_CHARACTERS))
    quote = None if is_unquoted else '"'
    reader, number = csv.reader(lines(), delimiter=separator, quotechar=quote, strict=True, skipinitialspace=True), 1
    try:
        for row in reader:
            yield number, row
            size, number = 0, reader.line_num + 1
    except csv.Error as error:
        reason = " ".join(str(error).split())
        raise BadValue(f"row {number:,} is cut short or wrongly quoted ({reason}); export it again") from error


def _delimited_cells(source: Source, head: str, columns: Columns) -> Iterator[Placed]:
    def fit(separator: str) -> tuple[int, int]:
        rows = _top_rows(head, separator) or [[]]
        header = rows[columns.header_among(rows)]
        return len(columns.positions(header)), len(header)

    separator = max(_SEPARATORS, key=fit)
    return _grid_cells(_delimited_rows(source, separator, _is_unquoted(head, separator)), columns)


def _json_objects(source: Source) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            record = None
            with suppress(ValueError, RecursionError):
                record = json.loads(line)  # unlike stricter parsers, it takes the NaN that Python writes
            if not isinstance(record, dict):
                raise BadValue(f"line {number:,} is not a JSON object; mend or remove it")
            yield number, record


def _json_cells(source: Source, columns: Columns) -> Iterator[Placed]:
    # Objects may leave out what they lack, so the columns are those of many.
    keys = {
        key: None for _, record in islice(_json_objects(replace(source, on_read=None)), BATCH_ROWS) for key in record
    }
    columns.checked_positions(list(keys))
    positions = lru_cache(maxsize=64)(columns.positions)
    for number, record in _json_objects(source):
        values = list(record.values())
        yield number, {field: values[at] for field, at in positions(tuple(record)).items()}


def _parquet_cells(source: Source, columns: Columns) -> Iterator[Placed]:
    from meshdb.readers.parquet_size import open_parquet, unpacked_sizes

    with source.seekable() as file:
        try:
            table = open_parquet(file)
            header, metadata = table.schema_arrow.names, table.metadata
            names = {field: header[at] for field, at in columns.checked_positions(header).items()}
            packed = file.seek(0, io.SEEK_END)
            for unpacked in accumulate(unpacked_sizes(file, table, names.values())):
                source.check_unpacking(packed, unpacked)
            number = 0
            for batch in table.iter_batches(BATCH_ROWS, columns=list(set(names.values())), use_threads=False):
                for row in zip(*(batch[name].to_pylist() for name in names.values()), strict=True):
                    number += 1
                    yield number, dict(zip(names, row, strict=True))
                if source.on_read and not source.member:
                    source.on_read(source.path.stat().st_size * number // metadata.num_rows)
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise BadValue("is a damaged Parquet file; export it again") from error


def _sheets_cells(sheets: Iterable[Any], columns: Columns) -> Iterator[Placed]:
    """Every sheet that has the columns; the others are notes and summaries."""
    headers = {}
    for sheet in sheets:
        sheet.reset_dimensions()  # the stated ones are often wrong
        top = list(islice((row for row in sheet.values if not _is_blank(row)), _TOP_ROWS)) or [()]
        headers[sheet] = top[columns.header_among(top)]
    usable = [sheet for sheet, header in headers.items() if not columns.problem_with(header)]
    for sheet in usable or [max(headers, key=lambda sheet: len(columns.positions(headers[sheet])))]:
        yield from _grid_cells(enumerate(map(tuple, sheet.values), 1), columns)


def _workbook_cells(source: Source, columns: Columns) -> Iterator[Placed]:
    import openpyxl

    with source.seekable() as file:
        try:
            for part in zipfile.ZipFile(file).infolist():
                source.check_unpacking(part.compress_size, part.file_size)
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            with closing(workbook):
                yield from _sheets_cells(workbook.worksheets, columns)
        except (BadValue, MeshdbError):
            raise
        except Exception as error:  # openpyxl has no error class of its own for a damaged workbook
            raise BadValue("is not a readable xlsx workbook; save it again, or unpack it if it is a zip") from error


def table_cells(source: Source, columns: Columns) -> Iterator[Placed]:
    """Each row's cells, for the fields that the table has."""
    start = source.start()
    try:
        if start.startswith(PARQUET_START):
            yield from _parquet_cells(source, columns)
        elif start.startswith(ZIP_START):
            yield from _workbook_cells(source, columns)
        elif (head := source.head()).lstrip().startswith("{"):
            yield from _json_cells(source, columns)
        else:
            yield from _delimited_cells(source, head, columns)
    except BadValue as error:
        raise source.refusal(str(error)) from error
