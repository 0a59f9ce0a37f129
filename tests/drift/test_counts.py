import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from meshdb.drift.counts import YearCounts, incidence, shared_articles

WIDTH = 6
articles = st.lists(st.lists(st.integers(0, WIDTH - 1), unique=True), min_size=1, max_size=20)


def matrix(sets):
    return incidence(pa.array(sets, pa.list_(pa.int32())), np.arange(WIDTH), WIDTH)


@given(articles)
def test_counts_equal_a_plain_count(sets):
    counts = YearCounts.of(matrix(sets))
    for a in range(WIDTH):
        assert counts.uses[a] == sum(a in ids for ids in sets)
        assert counts.company[a] == sum(len(ids) - 1 for ids in sets if a in ids)
        assert list(counts.pairs.toarray()[a]) == [sum({a, b} <= set(ids) for ids in sets) for b in range(WIDTH)]


@given(articles, st.lists(st.tuples(st.integers(0, WIDTH - 1), st.integers(0, WIDTH - 1))))
def test_shared_articles_equal_a_plain_count(sets, pairs):
    others = sets[::-1]
    first, second = np.array(pairs, np.int64).reshape(-1, 2).T
    expected = [sum(a in x and b in y for x, y in zip(sets, others, strict=True)) for a, b in pairs]
    assert list(shared_articles(matrix(sets), first, matrix(others), second)) == expected


def test_chunks_slices_and_nulls_keep_their_rows():
    lists = pa.chunked_array([pa.array([[5], [0, 2], None]).slice(1), pa.array([[1]])])
    assert incidence(lists, np.arange(WIDTH), WIDTH).toarray()[:, :3].tolist() == [[1, 0, 1], [0, 0, 0], [0, 1, 0]]
