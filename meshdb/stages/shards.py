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
_CHECKPOINT_BYTES = 64 << 20  # a GPU makes gigabytes of vectors in that time
_BATCH_SECONDS = 4
_FIRST_BATCH_ROWS = 32
_MOST_BATCH_ROWS = 8192


def finished_shards(workspace: Path) -> list[Path]:
    return sorted(workspace.glob("shard-*.parquet"))


def save_shard(workspace: Path, outputs: pa.Table) -> None:
    with replacing(workspace / f"shard-{uuid.uuid4().hex}.parquet") as temporary:
        pq.write_table(outputs, temporary, compression=None, use_dictionary=False)  # floats do not compress


def map_articles(
    make_function: Callable[[], BatchFunction],
    source: Path,
    save: Callable[[pa.Table], object],
    description: str,
    ray: str | None = None,
) -> None:
    """Save a function's output for every article in `source`, a checkpoint at a time. It holds no database.

    Each checkpoint is saved while the function works on the next. With the address of a Ray cluster, each worker makes
    the function for itself.
    """
    with pq.ParquetFile(source, pre_buffer=False) as file, Background() as writer:
        results = mapped_on_ray(make_function, source, ray) if ray else _paced(make_function(), file)
        with progress_bar(description, file.metadata.num_rows, " articles") as bar:
            for outputs in _checkpoints(results, bar.update):
                writer.start(partial(save, pa.Table.from_batches(outputs)))


def _checkpoints(results: Iterator[pa.RecordBatch], on_rows: Callable[[int], object]) -> Iterator[list[pa.RecordBatch]]:
    outputs, started = [], time.monotonic()
    for result in results:
        outputs.append(result)
        on_rows(len(result))
        if time.monotonic() - started > _CHECKPOINT_SECONDS or sum(each.nbytes for each in outputs) > _CHECKPOINT_BYTES:
            yield outputs
            outputs, started = [], time.monotonic()
    if outputs:
        yield outputs


def _paced(function: BatchFunction, file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Its output for batches that take a few seconds and little memory, be the model on a laptop or on a GPU."""
    rows = _FIRST_BATCH_ROWS
    for block in file.iter_batches(_MOST_BATCH_ROWS, use_threads=False):
        while len(block):
            batch, block = block.slice(0, rows), block.slice(min(rows, len(block)))
            started = time.monotonic()
            result = function(batch)
            cost = max((time.monotonic() - started) / _BATCH_SECONDS, result.nbytes / _CHECKPOINT_BYTES)
            rows = max(_FIRST_BATCH_ROWS, min(int(len(batch) / cost), 8 * rows))
            yield result
