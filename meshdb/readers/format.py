"""What every reader module declares, and the options that it is given."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

from meshdb.readers.source import Source


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the table's own column name
    known_names: frozenset[str] = frozenset()  # the vocabulary's names, to split comma-joined headings


@dataclass(frozen=True)
class Format:
    name: str
    holds: Literal["articles", "descriptors", "supplements"]
    recognises: Callable[[str], bool]  # given the start of the file's text
    read: Callable[[Source, ReadOptions], Iterator[pa.RecordBatch]]
