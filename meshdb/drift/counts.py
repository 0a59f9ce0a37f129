"""A year's articles as sparse counts: how often each descriptor, and each pair of them, is used."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def incidence(lists: pa.Array | pa.ChunkedArray, columns: NDArray[np.integer], width: int) -> csr_array:
    """Articles by descriptors, from each article's list of labels. `columns` gives each label's descriptor."""
    if isinstance(lists, pa.ChunkedArray):
        lists = lists.combine_chunks()
    ids = columns.astype(np.int32)[lists.flatten().to_numpy()]
    starts = np.zeros(len(lists) + 1, np.int32)
    np.cumsum(lists.value_lengths().fill_null(0).to_numpy(), out=starts[1:])
    return csr_array((np.ones(len(ids), np.int32), ids, starts), shape=(len(lists), width))


def uses_of(articles: csr_array) -> Floats:
    """Each column's sum."""
    return np.bincount(articles.indices, articles.data, articles.shape[1]).astype(np.float64)


@dataclass(frozen=True)
class YearCounts:
    articles: int
    uses: Floats  # articles per descriptor
    company: Floats  # per descriptor, the other headings of its articles
    pairs: csr_array  # articles per pair of descriptors; symmetric, with `uses` on the diagonal

    @classmethod
    def of(cls, headings: csr_array) -> "YearCounts":
        # Transposing a symmetric matrix sorts its rows, in linear time.
        pairs = (headings.T.tocsr() @ headings).T.tocsr()
        pairs.data = pairs.data.astype(np.float32)  # exact to 16 million
        uses = uses_of(headings)
        return cls(headings.shape[0], uses, headings.T @ np.diff(headings.indptr) - uses, pairs)


def shared_articles(first: csr_array, first_ids: Ints, second: csr_array, second_ids: Ints) -> Floats:
    """For each pair of ids, the sum of one's values in `first` over the articles that have the other in `second`."""
    carriers = first.T.tocsr()[first_ids]
    pair = np.repeat(np.arange(len(first_ids)), np.diff(carriers.indptr))
    if not len(pair):
        return np.zeros(len(first_ids))
    values = carriers.data * second[carriers.indices, second_ids[pair]]
    return np.bincount(pair, values, len(first_ids)).astype(np.float64)
