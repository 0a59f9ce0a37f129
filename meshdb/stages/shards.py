"""Running a batch function over a Parquet file, with checkpoints that a later run carries on from."""

import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from meshdb.files import replacing
from meshdb.models.batches import BatchFunction
from meshdb.progress import progress_bar
from meshdb.stages.on_ray import mapped_on_ray
from meshdb.threads import Background

_CHECKPOINT_SECONDS = 20
_SHARD_BYTES = 128 << 20  # a GPU makes gigabytes of vectors between checkpoints
_BATCH_SECONDS = 4
_FIRST_BATCH_ROWS = 32
_MOST_BATCH_ROWS = 8192
_PLAIN = {"compression": None, "use_dictionary": False, "write_statistics": False}  # floats do not compress


def finished_shards(workspace: Path) -> list[Path]:
    return sorted(workspace.glob("shard-*.parquet"))


def map_to_shards(
    make_function: Callable[[], BatchFunction],
    source: Path,
    workspace: Path,
    description: str,
    ray: str | None = None,
    after_each: Callable[[], object] = lambda: None,
) -> None:
    """Write a function's output for every article in `source` as shards in `workspace`. It holds no database.

    A shard is written, and `after_each` called, while the function works on the next. With the address of a Ray
    cluster, each worker makes the function for itself.
    """

    def save(outputs: list[pa.RecordBatch]) -> None:
        with replacing(workspace / f"shard-{uuid.uuid4().hex}.parquet") as temporary:
            pq.write_table(pa.Table.from_batches(outputs), temporary, **_PLAIN)
        after_each()

    with pq.ParquetFile(source, pre_buffer=False) as file, Background() as writer:
        results = mapped_on_ray(make_function, source, ray) if ray else map(make_function(), _paced_batches(file))
        with progress_bar(description, file.metadata.num_rows, " articles") as bar:
            for outputs in _checkpoints(results, bar.update):
                writer.start(partial(save, outputs))


def _checkpoints(results: Iterator[pa.RecordBatch], on_rows: Callable[[int], object]) -> Iterator[list[pa.RecordBatch]]:
    outputs, started = [], time.monotonic()
    for result in results:
        outputs.append(result)
        on_rows(len(result))
        if time.monotonic() - started > _CHECKPOINT_SECONDS or sum(each.nbytes for each in outputs) > _SHARD_BYTES:
            yield outputs
            outputs, started = [], time.monotonic()
    if outputs:
        yield outputs


def _paced_batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Batches that take a few seconds each, be the model on a laptop or on a GPU."""
    rows = _FIRST_BATCH_ROWS
    for block in file.iter_batches(_MOST_BATCH_ROWS, use_threads=False):
        while len(block):
            batch, block = block.slice(0, rows), block.slice(min(rows, len(block)))
            started = time.monotonic()
            yield batch
            affordable = len(batch) * _BATCH_SECONDS / max(time.monotonic() - started, 1e-3)
            rows = max(_FIRST_BATCH_ROWS, min(int(affordable), 8 * rows, _MOST_BATCH_ROWS))
