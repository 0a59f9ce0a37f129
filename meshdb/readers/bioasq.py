"""BioASQ task A dumps: one JSON object of up to 27 GB, parsed a few hundred articles at a time."""

import re
from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np
import pyarrow as pa

from meshdb.readers import limits
from meshdb.readers.fields import tidy_column, year_in
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.schemas import ARTICLES, batch_of
from meshdb.readers.source import Source

# The dumps of 2013 to 2015 open with {'articles'=[, which is not JSON.
_OPENING = re.compile(rb"""\s*(?:(?P<object>\{\s*["']articles["']\s*[:=]\s*\[)|(?P<array>\[)|(?=\{))""")
_CLOSING = {"object": re.compile(rb"\][\s,]*\}\s*\Z"), "array": re.compile(rb"\]\s*\Z")}
_FIRST_KEY = re.compile(rb'\s*\{\s*"(\w+)"')
_BLOCKS_A_BATCH = 12
_FAULTS = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Article(msgspec.Struct, rename="camel", gc=False):
    pmid: Annotated[int, msgspec.Meta(gt=0, lt=10**18)]
    mesh_major: list[str] | None = None
    year: str | float | None = None
    journal: str | None = None
    title: str | None = None
    abstract_text: str | None = None


_ONE = msgspec.json.Decoder(_Article, strict=False)  # so that a PMID may be a string
_MANY = msgspec.json.Decoder(list[_Article], strict=False)
_KEYS = [field.encode_name.encode() for field in msgspec.structs.fields(_Article)]


def _recognises(head: str) -> bool:
    opening = _OPENING.match(head.encode())
    if opening is None:
        return False
    if opening["object"]:
        return True
    has_headings = re.search(r'"meshMajor"\s*:\s*\[', head) is not None
    return has_headings and (opening["array"] is not None or '"abstractText"' in head)


class _Parser:
    """Cuts UTF-8 text between two articles, and parses what came before the cut in one call."""

    def __init__(self, source: Source, head: bytes) -> None:
        opening = _OPENING.match(head)
        if opening is None:
            raise source.refusal("does not start like a BioASQ dump")
        self._source = source
        self._closing = _CLOSING[opening.lastgroup] if opening.lastgroup else None
        self._pending = head[opening.end() :]
        self._line = 1 + opening[0].count(b"\n")
        self._records = 0
        first_key = _FIRST_KEY.match(self._pending)
        keys = b"|".join([*_KEYS, *(first_key.groups() if first_key else [])])
        # No string can hold this, since a quote inside one is escaped.
        comma = b"," if self._closing else b""
        self._between = re.compile(rb'\}\s*%b\s*(?=\{\s*"(?:%b)"\s*:)' % (comma, keys))

    def feed(self, block: bytes) -> list[_Article]:
        text = self._pending + block
        cut = self._between.search(text, max(0, len(text) - 16_384)) or self._between.search(text)
        if cut is None:
            if len(text) > limits.RECORD_CHARACTERS:
                raise self._refusal(text, 0, limits.TOO_LARGE)
            self._pending = text
            return []
        articles = self._parse(memoryview(text)[: cut.start() + 1])
        self._line += int(np.count_nonzero(np.frombuffer(text, np.uint8, cut.end()) == ord("\n")))
        self._pending = text[cut.end() :]
        return articles

    def finish(self) -> list[_Article]:
        text = self._pending
        if self._closing:
            closing = self._closing.search(text)
            if closing is None:
                raise self._first_fault(text, is_cut_short=True)
            text = text[: closing.start()].rstrip().removesuffix(b",")
        return self._parse(text)

    def _parse(self, text: bytes | memoryview) -> list[_Article]:
        try:
            articles = _MANY.decode(b"".join([b"[", text, b"]"])) if self._closing else _ONE.decode_lines(text)
        except _FAULTS as error:
            raise self._first_fault(bytes(text), is_cut_short=False) from error
        self._records += len(articles)
        return articles

    def _first_fault(self, text: bytes, is_cut_short: bool) -> Exception:
        """Parse article by article, to say which one is at fault."""
        cuts = list(self._between.finditer(text))
        starts = [len(text) - len(text.lstrip()), *(cut.end() for cut in cuts)]
        for start, end in zip(starts, [*(cut.start() + 1 for cut in cuts), len(text)], strict=True):
            try:
                _ONE.decode(text[start:end])
            except _FAULTS as error:
                if end < len(text) or not (is_cut_short or (not self._closing and "truncated" in str(error))):
                    return self._refusal(text, start, re.sub(r" \(byte \d+\)", "", str(error)))
            if end < len(text):
                self._records += 1
        return self._refusal(text, starts[-1], "the file ends here, before the dump does; download it again")

    def _refusal(self, text: bytes, start: int, problem: str) -> Exception:
        line = self._line + text.count(b"\n", 0, start)
        return self._source.refusal(f"record {self._records + 1:,}, line {line:,}: {problem}")


def _batch(articles: list[_Article]) -> pa.RecordBatch:
    years = {given: year_in(str(given)) for given in {article.year for article in articles}}
    columns = {
        "pmid": [article.pmid for article in articles],
        "year": [years[article.year] for article in articles],
        "journal": tidy_column([article.journal for article in articles]),
        "title": tidy_column([article.title for article in articles]),
        "abstract": tidy_column([article.abstract_text for article in articles]),
        "names": [article.mesh_major or () for article in articles],
    }
    return batch_of(ARTICLES, columns)


def _read(source: Source, _options: ReadOptions) -> Iterator[pa.RecordBatch]:
    blocks = source.utf8()
    parser = _Parser(source, next(blocks, b""))
    batches = []
    for block in blocks:
        # Converted block by block, while the strings are still in the processor's cache.
        batches.append(_batch(parser.feed(block)))
        if len(batches) == _BLOCKS_A_BATCH:
            yield pa.concat_batches(batches)
            batches = []
    yield pa.concat_batches([*batches, _batch(parser.finish())])


FORMAT = Format("bioasq", "articles", _recognises, _read)
