"""Reading article files: small ones several at a time in worker processes, large ones as a stream."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from loky import ProcessPoolExecutor

from meshdb.readers.format import ReadOptions
from meshdb.stages.load.plan import Job

# A worker hands back its whole file at once, so this bounds memory. NLM's own files are smaller.
_LARGEST_FOR_A_WORKER = 128 << 20
_LEAST_WORTH_WORKERS = 16 << 20


def read_articles(
    jobs: Sequence[Job], options: ReadOptions, workers: int, on_read: Callable[[int], None]
) -> Generator[tuple[Job, Iterator[pa.RecordBatch]]]:
    """Each job in order, with its batches. `on_read` is told how far into the current file reading has come."""
    small = deque(job for job in jobs if job.source.path.stat().st_size <= _LARGEST_FOR_A_WORKER)
    if workers < 2 or len(small) < 2 or sum(job.source.path.stat().st_size for job in small) < _LEAST_WORTH_WORKERS:
        small.clear()
    # loky, unlike multiprocessing, does not run the caller's script again in each worker.
    pool = ProcessPoolExecutor(min(workers, len(small)), initializer=_end_with_parent) if small else None
    started: deque[tuple[Job, Future[list[pa.RecordBatch]]]] = deque()
    try:
        for job in jobs:
            while pool and small and len(started) <= workers:
                started.append((small[0], pool.submit(_read_whole, small.popleft(), options)))
            if started and started[0][0] is job:
                yield job, _when_ready(started.popleft()[1])
            else:
                yield job, _batches(replace(job, source=replace(job.source, on_read=on_read)), options)
    finally:
        if pool:
            pool.shutdown(kill_workers=True)


def _end_with_parent() -> None:
    """A worker would otherwise wait for ever for a loader that was killed."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _when_ready(future: Future[list[pa.RecordBatch]]) -> Iterator[pa.RecordBatch]:
    yield from future.result()


def _read_whole(job: Job, options: ReadOptions) -> list[pa.RecordBatch]:
    return list(_batches(job, options))


def _batches(job: Job, options: ReadOptions) -> Iterator[pa.RecordBatch]:
    for batch in job.format.read(job.source, options):
        if len(batch):
            yield batch.append_column("text_id", text_ids(batch["title"], batch["abstract"]))


def text_ids(titles: pa.Array, abstracts: pa.Array) -> pa.Array:
    """XXH3-64 of title, NUL and abstract in UTF-8. Stored data depends on this staying the same."""
    joined = pc.binary_join_element_wise(titles, abstracts, "\0", null_handling="replace")
    _, offsets, data = joined.buffers()
    bounds, text = np.frombuffer(offsets, np.int32, len(joined) + 1).tolist(), memoryview(data)
    hashes = [xxhash.xxh3_64_intdigest(text[start:end]) for start, end in pairwise(bounds)]
    return pa.array(np.array(hashes, np.uint64).view(np.int64))
