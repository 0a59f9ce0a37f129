"""Running a batch function over a Parquet file, with checkpoints that a later run carries on from."""

import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from meshdb.files import replacing
from meshdb.models.batches import BatchFunction
from meshdb.progress import progress_bar
from meshdb.stages.on_ray import mapped_on_ray

_CHECKPOINT_SECONDS = 20
_SHARD_BYTES = 256 << 20  # a GPU makes gigabytes of vectors between checkpoints
_BATCH_SECONDS = 4
_FIRST_BATCH_ROWS = 32
_MOST_BATCH_ROWS = 8192


def finished_shards(workspace: Path) -> list[Path]:
    return sorted(workspace.glob("shard-*.parquet"))


def map_to_shards(
    make_function: Callable[[], BatchFunction], source: Path, workspace: Path, description: str, ray: str | None = None
) -> None:
    """Write a function's output for every article in `source` as shards in `workspace`. It holds no database.

    With the address of a Ray cluster, each worker makes the function for itself.
    """
    with pq.ParquetFile(source) as file:
        results = mapped_on_ray(make_function, source, ray) if ray else map(make_function(), _paced_batches(file))
        outputs: list[pa.RecordBatch] = []
        saved_at = time.monotonic()
        with progress_bar(description, file.metadata.num_rows, " articles") as bar:
            for result in results:
                outputs.append(result)
                bar.update(len(result))
                if (
                    time.monotonic() - saved_at > _CHECKPOINT_SECONDS
                    or sum(each.nbytes for each in outputs) > _SHARD_BYTES
                ):
                    _save(outputs, workspace)
                    outputs, saved_at = [], time.monotonic()
        _save(outputs, workspace)


def _paced_batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Batches that take a few seconds each, be the model on a laptop or on a GPU."""
    rows = _FIRST_BATCH_ROWS
    for block in file.iter_batches(_MOST_BATCH_ROWS):
        while len(block):
            batch, block = block.slice(0, rows), block.slice(min(rows, len(block)))
            started = time.monotonic()
            yield batch
            affordable = len(batch) * _BATCH_SECONDS / max(time.monotonic() - started, 1e-3)
            rows = max(_FIRST_BATCH_ROWS, min(int(affordable), 8 * rows, _MOST_BATCH_ROWS))


def _save(outputs: list[pa.RecordBatch], workspace: Path) -> None:
    if outputs:
        with replacing(workspace / f"shard-{uuid.uuid4().hex}.parquet") as temporary:
            pq.write_table(pa.Table.from_batches(outputs), temporary, compression="lz4")
