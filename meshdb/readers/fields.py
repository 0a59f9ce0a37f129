"""The spelling of an article's fields, settled once so that every format gives the same values."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

import numpy as np
import pyarrow as pa

Row = dict[str, object]
Heading = tuple[str | None, str | None, bool]  # name, UI, major

DESCRIPTOR_UI = r"D\d{6}(?:\d{3})?"
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")  # padding, and halves of characters that JSON can escape
# The white space that takes three bytes in UTF-8.
_WIDE_SPACES = [int.from_bytes(space.encode()) for space in map(chr, range(0x1680, 0x3001)) if space.isspace()]
_YEAR = re.compile(r"(?<![0-9])(1[5-9][0-9]{2}|20[0-9]{2})(?:[0-9]{4})?(?![0-9])")


class BadValue(Exception):
    """A value that cannot be used. The reader that meets it knows the file and the place."""


def shown(value: object) -> str:
    """A value as part of a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def tidy(text: str | None) -> str | None:
    """Text with each run of white space as one space, or None if nothing is left."""
    if not text:
        return None
    is_tidy = text.isprintable() and "  " not in text  # most text is, and this is several times faster than splitting
    return (text.strip() if is_tidy else " ".join(_NOT_TEXT.sub(" ", text).split())) or None


def tidy_column(texts: list[str | None]) -> pa.Array:
    """`tidy` for many texts. Their bytes are screened together, and only the few suspects are looked at."""
    column = pa.array(texts, pa.string())
    _, offsets, data = column.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1)
    text = np.frombuffer(data, np.uint8, bounds[-1])
    is_space = text == ord(" ")
    doubled = np.flatnonzero(is_space[1:] & is_space[:-1])
    unusual = np.flatnonzero(text.view(np.int8) < ord(" "))  # control characters, and all that is not ASCII
    first, second, third = (text.take(unusual + step, mode="clip").astype(np.int32) for step in range(3))
    is_narrow_space = (first == 0xC2) & ((second == 0x85) | (second == 0xA0))
    is_wide_space = ((first << 16 | second << 8 | third)[:, None] == _WIDE_SPACES).any(axis=1)
    unusual = unusual[(first < ord(" ")) | is_narrow_space | is_wide_space]
    ends = np.concatenate([bounds[:-1], bounds[1:] - 1])[np.tile(bounds[1:] > bounds[:-1], 2)]
    places = np.concatenate([doubled, unusual, ends[is_space[ends]]])
    suspects = set((np.searchsorted(bounds, places, "right") - 1).tolist())
    if "" not in texts and all(tidy(texts[row]) == texts[row] for row in suspects):
        return column
    return pa.array([tidy(each) if row in suspects else each or None for row, each in enumerate(texts)], pa.string())


def pmid_of(text: str | None) -> int:
    digits = (text or "").strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) <= 18):
        raise BadValue(f"{shown(digits)} is not a PMID" if digits else "the PMID is missing")
    return int(digits)


def year_in(text: str | None) -> int | None:
    """The first year of a date in any spelling: `1998 Dec-1999 Jan`, `Winter 2001`, `20190115`."""
    found = _YEAR.search(text or "")
    return int(found[1]) if found else None


@lru_cache(maxsize=1 << 14)
def date_of(year: str | None, month: str | None, day: str | None) -> date | None:
    try:
        return date(int(year or ""), int(month or ""), int(day or ""))
    except (ValueError, OverflowError):
        return None


def heading_columns(headings: Iterable[Heading]) -> Row:
    """Each descriptor once, in the order given, and major if any of its mentions is."""
    distinct: dict[str | None, Heading] = {}
    for heading in headings:
        key = heading[1] or heading[0]
        if key and (heading[2] or key not in distinct):
            distinct[key] = heading
    names, uis, major = zip(*distinct.values(), strict=True) if distinct else ((), (), ())
    return {"names": names, "uis": uis, "major": major}
