"""A table's cells as people, R, pandas and spreadsheets spell them."""

import math
import re
from datetime import date, datetime

from meshdb.readers.fields import BadValue, date_of, pmid_of, shown, year_in

_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "nat", "null", "none", "\\n", "-", "character(0)"})
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0{1,2})?|([0-9]{1,3}(?:[,.'\u2019\s][0-9]{3})+)(?:[.,]0{1,2})?")
_EXPONENT = re.compile(r"([0-9])[.,]([0-9]+)[eE]\+?([0-9]{1,2})")
_PMID_WRAPPING = re.compile(r"""^(?:PMID:?\s*|https?://\S*pubmed\S*?/(?=[0-9])|="|')|[/"]$""", re.IGNORECASE)
_ISO_DATE = re.compile(r"([0-9]{4})[-/.]?([0-9]{2})[-/.]?([0-9]{2})(?![0-9])")
_LOCAL_DATE = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})(?![0-9])")


def text_cell(cell: object) -> str | None:
    """The cell as text, or None for every spelling of a missing value."""
    if isinstance(cell, list):  # an abstract's sections
        return " ".join(str(part) for part in cell if part is not None) or None
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    text = text.strip()
    return None if len(text) < 16 and text.lower() in _MISSING else text


def _digits(text: str) -> str:
    """`2019.0` and `2,019` are what a spreadsheet makes of 2019."""
    if (found := _EXPONENT.fullmatch(text)) and len(found[2]) == int(found[3]):  # no digit was rounded away
        return found[1] + found[2]
    found = _WHOLE_NUMBER.fullmatch(text)
    return found[1] or re.sub(r"[^0-9]", "", found[2]) if found else text


def pmid_cell(cell: object) -> int:
    text = text_cell(cell) or ""
    try:
        return pmid_of(text if text.isdigit() else _digits(_PMID_WRAPPING.sub("", text[:200])))
    except BadValue as error:
        raise BadValue(f"{error}; mend or remove the row, or name the right column with --column pmid=NAME") from error


def year_cell(cell: object) -> int | None:
    text = text_cell(cell) or ""
    year = year_in(_digits(text))
    if year is None and re.search("[1-9]", text):
        raise BadValue(
            f"{shown(text)} holds no four-digit year; name another column with --column year=NAME, "
            "or pass --column year= to load without"
        )
    return year


def date_cell(cell: object, field: str) -> date | None:
    if isinstance(cell, date):
        return cell.date() if isinstance(cell, datetime) else cell
    if (text := text_cell(cell)) is None:
        return None
    readings = set()
    if found := _ISO_DATE.match(text):
        readings = {date_of(*found.groups())}
    elif found := _LOCAL_DATE.match(text):
        readings = {date_of(found[4], found[3], found[1])}
        if found[2] != ".":
            readings.add(date_of(found[4], found[1], found[3]))
    if len(readings := readings - {None}) != 1:
        raise BadValue(f"{shown(text)} is not one clear date; write YYYY-MM-DD, or pass --column {field}= to skip it")
    return readings.pop()


def score_cell(cell: object) -> float | None:
    if (text := text_cell(cell)) is None:
        return None
    try:
        score = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise BadValue(f"{shown(text)} is not a score; mend it, or pass --column score= to load without")
    return score
