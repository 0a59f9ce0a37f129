"""Running a batch function over a Parquet file, with checkpoints that a later run carries on from."""

import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from meshdb.files import replacing
from meshdb.progress import progress_bar

BatchFunction = Callable[[pa.RecordBatch], pa.RecordBatch]

_CHECKPOINT_SECONDS = 20
_BATCH_SECONDS = 4
_FIRST_BATCH_ROWS = 32
_MOST_BATCH_ROWS = 32_768


def finished_shards(workspace: Path) -> list[Path]:
    return sorted(workspace.glob("shard-*.parquet"))


def map_to_shards(function: BatchFunction, source: Path, workspace: Path, description: str, unit: str) -> None:
    """Write the function's output for every row of `source` as shards in `workspace`. It holds no database."""
    with pq.ParquetFile(source) as file, progress_bar(description, file.metadata.num_rows, unit) as bar:
        outputs: list[pa.RecordBatch] = []
        saved_at = time.monotonic()
        for batch in _paced_batches(file):
            outputs.append(function(batch))
            bar.update(len(batch))
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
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
