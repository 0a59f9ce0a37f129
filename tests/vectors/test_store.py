import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.errors import WarehouseError
from meshdb.vectors.store import VectorStore, write_shard


def clustered(count, dimension=64, seed=0):
    """Unit vectors around a few centres, all far from the origin in one coordinate, like a raw BERT's."""
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(20, dimension))[rng.integers(20, size=count)] + rng.normal(size=(count, dimension))
    vectors[:, 0] += 15
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def shards_of(folder, vectors, size):
    return [write_shard(folder, vectors[start : start + size]) for start in range(0, len(vectors), size)]


@given(size=st.integers(20, 120), numbers=st.lists(st.integers(0, 99), min_size=1))
def test_reads_back_exactly_however_it_is_sharded(tmp_path, size, numbers):
    vectors = clustered(100)
    store = VectorStore(tmp_path, shards_of(tmp_path, vectors, size))
    assert np.array_equal(store.read(np.array(numbers)), vectors[numbers])


@given(step=st.integers(1, 400), count=st.integers(1, 30))
def test_small_collection_is_searched_exactly(tmp_path, step, count):
    query, *rest = clustered(301)
    vectors, allowed = np.array(rest), np.arange(300) % step == 0
    store = VectorStore(tmp_path, shards_of(tmp_path, vectors, 70))
    store.compress()
    numbers, cosines = store.search(query, count, allowed)
    assert numbers.tolist() == [n for n in np.argsort(-vectors @ query) if allowed[n]][:count]
    assert cosines == pytest.approx(vectors[numbers] @ query, abs=1e-6)
    assert not list(tmp_path.glob("codes-*"))


@pytest.mark.parametrize("step", [1, 3, 500])
def test_compressed_search_keeps_its_recall_under_filters(tmp_path, step):
    queries, vectors = np.split(clustered(9_030), [30])
    allowed = np.arange(len(vectors)) % step == 0
    store = VectorStore(tmp_path, shards_of(tmp_path, vectors, 700), segment_size=4_000)
    store.compress()
    assert len(list(tmp_path.glob("codes-*"))) == 2
    found = 0
    for query in queries:
        numbers, _ = store.search(query, 10, allowed)
        assert allowed[numbers].all()
        found += len(set(numbers) & set(np.argsort(-np.where(allowed, vectors @ query, -1))[:10]))
    assert found / 300 >= 0.95


def test_appending_keeps_finished_codes_and_finds_new_vectors(tmp_path):
    vectors = clustered(500)
    shards = shards_of(tmp_path, vectors, 100)
    VectorStore(tmp_path, shards[:3], segment_size=200).compress()
    grown = VectorStore(tmp_path, shards, segment_size=200)
    assert {path.name for path in tmp_path.iterdir()} <= grown.files()
    assert grown.search(vectors[499], 1)[0].tolist() == [499]


def test_unlisted_shard_is_not_seen(tmp_path):
    vectors = clustered(20)
    listed, orphan = shards_of(tmp_path, vectors, 10)
    store = VectorStore(tmp_path, [listed])
    assert sorted(store.search(vectors[15], 20)[0]) == list(range(10))
    assert orphan.file not in store.files()


def test_nothing_allowed_finds_nothing(tmp_path):
    vectors = clustered(5)
    store = VectorStore(tmp_path, shards_of(tmp_path, vectors, 5))
    assert store.search(vectors[0], 3, np.zeros(5, bool))[0].tolist() == []


def test_damaged_shard_is_named(tmp_path):
    vectors = clustered(50)
    shard = write_shard(tmp_path, vectors)
    path = tmp_path / shard.file
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(WarehouseError, match=shard.file):
        VectorStore(tmp_path, [shard]).search(vectors[0], 1)
