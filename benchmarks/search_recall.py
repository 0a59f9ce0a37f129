"""Recall@10, time and memory of the compressed index, beside an exact FAISS scan of the same files.

    python -m benchmarks.search_recall WAREHOUSE [--encoder M] [--vectors N]

The vectors are the warehouse's own sentences, and the queries are descriptors' names and sentences held out of the
index. With --vectors the index is filled up to N with synthetic ones: blends of two real vectors, plus noise.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import faiss
import numpy as np

from meshdb.vectors.store import SEGMENT_SIZE, VectorStore, write_shard

QUERIES = 50
SHARD_SIZE = 25_000


def real_vectors(folder, encoder):
    import meshdb
    from meshdb.stages.embed.index import SentenceIndex

    db = meshdb.open(folder)
    index = SentenceIndex(db.warehouse, encoder)
    store, rng = index.store(), np.random.default_rng(0)
    # Repeated sentences would tie, and a tie can be broken either way.
    vectors = rng.permutation(np.unique(store.read(rng.permutation(len(store))[:500_000]), axis=0))
    names = db.sql("SELECT descriptor FROM new_descriptors ORDER BY md5(ui) LIMIT ?", [QUERIES])["descriptor"]
    return vectors[QUERIES:], np.vstack([index.embedder.embed(names.to_list()), vectors[:QUERIES]])


def shards_of(real, total):
    rng = np.random.default_rng(1)
    noise = (real.std(axis=0) / 2 * rng.standard_normal((SHARD_SIZE, real.shape[1]))).astype(np.float32)
    yield from np.array_split(real, -(-len(real) // SHARD_SIZE))
    for start in range(len(real), total, SHARD_SIZE):
        first, second = rng.integers(len(real), size=(2, min(SHARD_SIZE, total - start)))
        blends = real[first] + real[second] / 2 + noise[: len(first)]
        faiss.normalize_L2(blends)
        yield blends


def compress_and_search(folder, shards, queries):
    """In a process of its own, so that its peak memory is the store's."""
    size = sum(shard.vectors for shard in shards)
    store = VectorStore(folder, shards, min(SEGMENT_SIZE, size))
    store.compress()
    started = time.perf_counter()
    found = [store.search(query, 10)[0] for query in queries]
    seconds = (time.perf_counter() - started) / len(queries)
    return found, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def exact_search(folder, shards, queries):
    heap, start = faiss.ResultHeap(len(queries), 10, keep_max=True), 0
    for shard in shards:
        cosines, rows = faiss.knn(
            queries, faiss.read_index(str(folder / shard.file)).reconstruct_n(), 10, faiss.METRIC_INNER_PRODUCT
        )
        heap.add_result(cosines, rows + start)
        start += shard.vectors
    heap.finalize()
    return heap.I


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warehouse")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--vectors", type=int, default=0)
    options = parser.parse_args()
    # The worker starts now, while this process is small: peak memory is inherited.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, get_context("spawn")) as worker:
        worker.submit(int).result()
        folder = Path(scratch)
        real, queries = real_vectors(options.warehouse, options.encoder)
        shards = [write_shard(folder, vectors) for vectors in shards_of(real, options.vectors)]
        found, seconds, peak = worker.submit(compress_and_search, folder, shards, queries).result()
        truth = exact_search(folder, shards, queries)
        started = time.perf_counter()
        for shard in shards:
            faiss.read_index(str(folder / shard.file), faiss.IO_FLAG_MMAP_IFC).search(queries[:1], 10)
        exact_seconds = time.perf_counter() - started
    recalls = np.array([len(set(ours) & set(exact)) / 10 for ours, exact in zip(found, truth, strict=True)])
    total = sum(shard.vectors for shard in shards)
    print(f"{total:,} vectors of {real.shape[1]} dimensions, {len(real):,} real and the rest synthetic")
    print(f"recall@10: {recalls[:-QUERIES].mean():.3f} for names, {recalls[-QUERIES:].mean():.3f} for sentences")
    print(f"one query: {seconds * 1000:.0f} ms; exact scan {exact_seconds * 1000:.0f} ms; peak memory {peak:.0f} MB")


if __name__ == "__main__":
    main()
