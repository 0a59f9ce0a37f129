"""MeSH descriptors (d2020.bin) and supplementary concept records (c2020.bin) in NLM's ASCII format."""

import re
from collections.abc import Iterator

import pyarrow as pa

from meshdb.readers.fields import Row, tidy, year_in
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.mesh_records import distinct, named
from meshdb.readers.schemas import DESCRIPTORS, SUPPLEMENTS, batches_of
from meshdb.readers.source import Source
from meshdb.readers.tagged import Fields, tagged_rows

_FIRST_LINE = re.compile(r"\*NEWRECORD")
_TAGGED = re.compile(r"([A-Z][A-Z0-9_]*(?: ENTRY)?)\s?=\s?")
_RECORD_TYPE = re.compile(r"(?:\A|[\r\n])\*NEWRECORD\s+RECTYPE ?= ?(\w)")
_NOTES = {"scope_note": "MS", "annotation": "AN", "history_note": "HN", "public_note": "PM"}


def record_type(head: str) -> str | None:
    """D for descriptors, C for supplementary records, Q for qualifiers."""
    found = _RECORD_TYPE.search(head, 0, 2000)
    return found[1] if found else None


def _terms(fields: Fields, *tags: str) -> list[str]:
    return [line.partition("|")[0] for tag in tags for line in fields.all(tag)]


def _descriptor(fields: Fields) -> Row:
    return {
        **named("descriptor", fields.first("UI"), fields.first("MH"), _terms(fields, "PRINT ENTRY", "ENTRY")),
        "tree_numbers": distinct(fields.all("MN")),
        **{column: tidy(fields.first(tag)) or "" for column, tag in _NOTES.items()},
        "previous_indexing": distinct(fields.all("PI")),
        "introduced": year_in(fields.first("DX")),
    }


def _supplement(fields: Fields) -> Row:
    return {
        **named("supplementary record", fields.first("UI"), fields.first("NM"), _terms(fields, "SY")),
        "mapped_to": distinct(line.partition("/")[0].replace("*", "") for line in fields.all("HM")),
        "previous_indexing": distinct(fields.all("PI")),
    }


def _read_descriptors(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(DESCRIPTORS, tagged_rows(source, _FIRST_LINE, _TAGGED, _descriptor))


def _read_supplements(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(SUPPLEMENTS, tagged_rows(source, _FIRST_LINE, _TAGGED, _supplement))


FORMAT = Format("mesh-ascii", "descriptors", lambda head: record_type(head) == "D", _read_descriptors)
SUPPLEMENT_FORMAT = Format("mesh-supplement", "supplements", lambda head: record_type(head) == "C", _read_supplements)
