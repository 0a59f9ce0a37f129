"""Ranges of years, as people type them."""

import re
from typing import NamedTuple

from meshdb.errors import InputError


class Years(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"


YearsLike = str | int | tuple[int, int]


def parse_years(given: YearsLike) -> Years:
    """From '2013-2019', 2016 or (2013, 2019)."""
    text = f"{given[0]}-{given[1]}" if isinstance(given, tuple) else str(given)
    found = re.fullmatch(r"\s*(\d{4})(?:\s*(?:[-\u2013:]|\.\.)\s*(\d{4}))?\s*", text)
    if not found:
        raise InputError(f"{text!r} is not a range of years; write it like 2013-2019")
    years = Years(int(found[1]), int(found[2] or found[1]))
    if years.first > years.last:
        raise InputError(f"the years {years} run backwards; write {years.last}-{years.first}")
    return years
