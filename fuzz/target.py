"""What the fuzzer runs on each input, and the tests on each finding."""

from pathlib import Path

from meshdb.errors import InputError
from meshdb.readers.discovery import recognise
from meshdb.readers.format import ReadOptions
from meshdb.readers.predictions import read_pmids, read_predictions
from meshdb.readers.saved_search import read_terms
from meshdb.readers.source import Source
from meshdb.weak.hosts import host_mentions

NAMES = frozenset({"Humans", "DNA, Bacterial"})


def check(path: Path) -> None:
    """Every parser must give valid rows, or refuse the file in one line."""
    source, options = Source(path, encoding="utf-8"), ReadOptions(known_names=NAMES)
    for read in (
        lambda: [batch.validate(full=True) for batch in recognise(source).read(source, options)],
        lambda: [batch.validate(full=True) for batch in read_predictions(source, options)],
        lambda: read_pmids(source),
        lambda: read_terms(source),
    ):
        try:
            read()
        except InputError as error:
            if "\n" in str(error):
                raise
    text = path.read_bytes()[:300].decode(errors="replace")
    host_mentions("A", [text], text, NAMES.__contains__)
