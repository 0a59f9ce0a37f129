"""MEDLINE text (.nbib, .txt), as PubMed's "Save" and "Send to citation manager" write it."""

import re
from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from meshdb.readers.fields import BadValue, Row, date_of, heading_columns, pmid_of, tidy, year_in
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.schemas import ARTICLES, batches_of
from meshdb.readers.source import Source
from meshdb.readers.tagged import Fields, tagged_rows

_FIRST_LINE = re.compile(r"PMID-")
_TAGGED = re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,2}-(?:\s|$)")
_RECORD = re.compile(r"(?:\A|[\r\n])PMID- *[0-9]+[ \t]*[\r\n]+[A-Z]{2}[A-Z ]{0,2}- ")


def _date(text: str) -> date | None:
    return date_of(text[:4], text[4:6], text[6:8])


def _row(fields: Fields) -> Row:
    if len(fields.all("DP")) > 1:
        raise BadValue("it has two DP lines, so the next record lacks its PMID line; export the file again")
    headings = ((tidy(line.partition("/")[0].replace("*", "")), None, "*" in line) for line in fields.all("MH"))
    return {
        "pmid": pmid_of(fields.first("PMID")),
        "deleted": False,
        "year": year_in(fields.first("DP")),
        "journal": tidy(fields.first("JT")),
        "title": tidy(fields.first("TI") or fields.first("BTI")),
        "abstract": tidy(" ".join(fields.all("AB"))),
        **heading_columns(headings),
        "completed": _date(fields.first("DCOM")),
        "revised": _date(fields.first("LR")),
    }


def _is_cut_short(last: Fields, before: Fields) -> bool:
    """The format has no end mark, but PubMed closes each record, other than a book's, with an SO line."""
    return bool(before.first("SO")) and not (last.first("SO") or last.first("BTI"))


def _read(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(ARTICLES, tagged_rows(source, _FIRST_LINE, _TAGGED, _row, _is_cut_short))


FORMAT = Format("medline-text", "articles", lambda head: bool(_RECORD.search(head, 0, 2000)), _read)
