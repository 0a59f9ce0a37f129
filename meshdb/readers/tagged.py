"""Records made of tagged lines, which MEDLINE text and MeSH's ASCII format both are."""

import re
from collections.abc import Callable, Iterator

from meshdb.readers import limits
from meshdb.readers.fields import BadValue, Row, shown
from meshdb.readers.source import Source

_LINE_OVERHEAD = 16  # counted against the limit, so that a record of countless short lines meets it soon


class Fields:
    """One record's values by tag, each with its continuation lines."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.values: dict[str, list[list[str]]] = {}

    def all(self, tag: str) -> list[str]:
        return [" ".join(lines) for lines in self.values.get(tag, ())]

    def first(self, tag: str) -> str:
        return " ".join(self.values[tag][0]) if tag in self.values else ""


def _records(source: Source, first_line: re.Pattern[str], tagged: re.Pattern[str]) -> Iterator[Fields]:
    record, size = None, 0
    value: list[str] = []
    for number, line in enumerate(source.lines(), 1):
        size += len(line) + _LINE_OVERHEAD
        if size > limits.RECORD_CHARACTERS:
            raise source.refusal(f"the record at line {record.line if record else 1:,} {limits.TOO_LARGE}")
        if line[:1] in " \t":
            value.append(line)
            continue
        line = line.removeprefix("\ufeff")  # files that were joined keep their byte order marks
        found = tagged.match(line)
        if first_line.match(line):
            if record:
                yield record
            record, size = Fields(number), 0
        elif record and not found and line.strip("\x1a"):
            raise source.refusal(f"line {number:,} ({shown(line)}) has no tag and is not indented; mend or remove it")
        value = [line[found.end() :]] if found else []
        if record and found:
            record.values.setdefault(found[1], []).append(value)
    if record:
        yield record


def tagged_rows(
    source: Source,
    first_line: re.Pattern[str],
    tagged: re.Pattern[str],
    row_of: Callable[[Fields], Row],
    is_cut_short: Callable[[Fields, Fields], bool] | None = None,
) -> Iterator[Row]:
    """`row_of` each record. `tagged` matches up to a line's value, with the tag as its group.

    `is_cut_short` is asked about the last record, and is given the one before it too.
    """
    last = before = None
    for record in _records(source, first_line, tagged):
        last, before = record, last
        try:
            yield row_of(record)
        except BadValue as error:
            raise source.refusal(f"record at line {record.line:,}: {error}") from error
    if last and before and is_cut_short and is_cut_short(last, before):
        raise source.refusal(f"ends inside the record at line {last.line:,}; download it again")
