"""TF-IDF vectors, counted with Arrow's kernels a block of texts at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

MAX_WORDS = 50_000
VOCABULARY_SAMPLE = 50_000  # texts; a word too rare to occur twice in them adds nothing
BLOCK = 4096


@dataclass(frozen=True)
class Tfidf:
    words: pa.Array
    idf: NDArray[np.float32]

    @classmethod
    def fit(cls, texts: pa.ChunkedArray) -> Self:
        step = -(-len(texts) // VOCABULARY_SAMPLE)
        found = [pa.table({"word": pa.array([], pa.large_string()), "texts": pa.array([], pa.int64())})]
        sampled = 0
        for block in _blocks(texts):
            words = _words(block[::step])
            distinct = pc.unique(words.flatten())
            frequency = np.bincount(_count(words, distinct).indices, minlength=len(distinct))
            found.append(pa.table({"word": distinct, "texts": frequency}))
            sampled += len(words)
        totals = pa.concat_tables(found).group_by("word").aggregate([("texts", "sum")])
        totals = totals.filter((pc.field("texts_sum") >= 2) & (pc.field("word") != ""))
        totals = totals.sort_by([("texts_sum", "descending"), ("word", "ascending")]).slice(0, MAX_WORDS)
        idf = 1 + np.log((1 + sampled) / (1 + totals["texts_sum"].to_numpy()))
        return cls(totals["word"].combine_chunks(), idf.astype(np.float32))

    def transform(self, texts: pa.Array | pa.ChunkedArray) -> Iterator[sparse.csr_array]:
        """Blocks of unit-length rows, with logarithmic term frequencies."""
        for block in _blocks(texts):
            vectors = _count(_words(block), self.words)
            vectors.data = (1 + np.log(vectors.data)) * self.idf[vectors.indices]
            vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(vectors.indptr))
            yield vectors


def _blocks(texts: pa.Array | pa.ChunkedArray) -> Iterator[pa.Array]:
    for start in range(0, len(texts), BLOCK):
        yield pa.chunked_array(texts.slice(start, BLOCK)).combine_chunks()


def _words(texts: pa.Array) -> pa.ListArray:
    return pc.ascii_split_whitespace(pc.replace_substring_regex(pc.utf8_lower(texts), r"[^\pL\pN ]+", " "))


def _count(words: pa.ListArray, vocabulary: pa.Array) -> sparse.csr_array:
    columns = pc.index_in(words.flatten(), vocabulary)
    rows = pc.list_parent_indices(words).filter(columns.is_valid()).cast(pa.int32()).to_numpy()
    entries = np.ones(len(rows), dtype=np.float32), (rows, columns.drop_null().to_numpy())
    return sparse.csr_array(entries, shape=(len(words), len(vocabulary)))
