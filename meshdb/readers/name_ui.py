"""The `Name=UI` lines that come with each BioASQ dump."""

import re
from collections.abc import Iterator

import pyarrow as pa

from meshdb.readers.fields import DESCRIPTOR_UI, Row, shown, tidy
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.schemas import DESCRIPTORS, batches_of
from meshdb.readers.source import Source

_LINE = re.compile(rf"([^=]+)= ?({DESCRIPTOR_UI})", re.IGNORECASE)


def _recognises(head: str) -> bool:
    lines = [line for line in map(tidy, head[:4000].splitlines()) if line][:10]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in lines) > len(lines)


def _rows(source: Source) -> Iterator[Row]:
    for number, line in enumerate(map(tidy, source.lines()), 1):
        if line and (found := _LINE.fullmatch(line)):
            yield {"ui": found[2].upper(), "name": found[1].strip()}
        elif line:
            raise source.refusal(f"line {number:,} ({shown(line)}) is not Name=UI; mend or remove it")


def _read(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(DESCRIPTORS, _rows(source))


FORMAT = Format("name-ui", "descriptors", _recognises, _read)
