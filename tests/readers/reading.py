"""A file's rows, by the way that the loader takes."""

import pytest

from meshdb.errors import InputError
from meshdb.readers.discovery import find_sources, recognise
from meshdb.readers.format import ReadOptions


def read(path, encoding=None, known_names=(), **columns):
    options = ReadOptions(columns, frozenset(known_names))
    sources = find_sources(path, encoding)
    return [row for source in sources for batch in recognise(source).read(source, options) for row in batch.to_pylist()]


def refusal(path, **options):
    """The one line that the file is refused with."""
    with pytest.raises(InputError) as raised:
        read(path, **options)
    assert "\n" not in str(raised.value)
    assert str(path) in str(raised.value)
    return str(raised.value)
