"""What a Parquet file unpacks to. Its own totals count a string once, however many rows repeat it."""

from collections.abc import Collection, Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.readers.schemas import BATCH_ROWS

_PREFIX_CODED_ROWS = 8


def _chunks(metadata: pq.FileMetaData, columns: Collection[str]) -> Iterator[tuple[int, pq.ColumnChunkMetaData]]:
    for group in range(metadata.num_row_groups):
        for chunk in map(metadata.row_group(group).column, range(metadata.num_columns)):
            if any(f"{chunk.path_in_schema}.".startswith(f"{name}.") for name in columns):
                yield group, chunk


def unpacked_sizes(file: IO[bytes], metadata: pq.FileMetaData, columns: Collection[str]) -> Iterator[int]:
    """Parts of the columns' size. Stop at a sum that is too large, since each part bounds the work for the next."""
    chunks = list(_chunks(metadata, columns))
    yield sum(chunk.total_uncompressed_size + chunk.num_values for _, chunk in chunks)
    for group, chunk in chunks:
        if chunk.physical_type != "BYTE_ARRAY":
            continue
        path = [chunk.path_in_schema]
        if "DELTA_BYTE_ARRAY" in chunk.encodings:  # each string repeats the start of the one before
            plain = pq.ParquetFile(file, metadata=metadata, pre_buffer=False, buffer_size=1 << 20)
            yield from (batch.nbytes for batch in plain.iter_batches(_PREFIX_CODED_ROWS, [group], path, False))
        elif chunk.has_dictionary_page:
            coded = pq.ParquetFile(file, metadata=metadata, read_dictionary=path, pre_buffer=False, buffer_size=1 << 20)
            yield from _repeated_bytes(coded.iter_batches(BATCH_ROWS, [group], path, False))


def _repeated_bytes(batches: Iterator[pa.RecordBatch]) -> Iterator[int]:
    entries = None
    for batch in batches:
        values = batch[0]
        while pa.types.is_nested(values.type):
            values = values.field(0) if pa.types.is_struct(values.type) else values.values
        if not pa.types.is_dictionary(values.type):
            return
        yield pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py()
        if len(values.dictionary) > (entries := entries or len(values.dictionary)):
            return  # the writer gave up on its dictionary here, and the totals count the rest
