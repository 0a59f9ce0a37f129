"""What a Parquet file unpacks to. Its own totals count a string once, however many rows repeat it."""

from collections.abc import Collection, Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.readers.schemas import BATCH_ROWS

_PREFIX_CODED_ROWS = 8


def open_parquet(file: IO[bytes], **options: object) -> pq.ParquetFile:
    """For reading in flat memory, however large its row groups."""
    return pq.ParquetFile(file, pre_buffer=False, buffer_size=1 << 20, **options)


def unpacked_sizes(file: IO[bytes], table: pq.ParquetFile, columns: Collection[str]) -> Iterator[int]:
    """Parts of the columns' size. Stop at a sum that is too large, since each part bounds the work for the next."""
    metadata, prefixes = table.metadata, tuple(f"{name}." for name in columns)
    groups = range(metadata.num_row_groups)
    yield sum(metadata.row_group(group).total_byte_size for group in groups)
    leaves = [place for place, leaf in enumerate(table.schema) if f"{leaf.path}.".startswith(prefixes)]
    table.reader.scan_contents(leaves, BATCH_ROWS)  # raises on a damaged column, where `column` would abort Python
    chunks = [(group, leaf, metadata.row_group(group).column(leaf)) for group in groups for leaf in leaves]
    yield sum(chunk.num_values for *_, chunk in chunks)
    for group, leaf, chunk in chunks:
        if "DELTA_BYTE_ARRAY" in chunk.encodings:  # each string repeats the start of the one before
            yield from (batch.nbytes for batch in table.reader.iter_batches(_PREFIX_CODED_ROWS, [group], [leaf], False))
        elif chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page:
            coded = open_parquet(file, metadata=metadata, read_dictionary=[leaf])
            yield from _repeated_bytes(coded.reader.iter_batches(BATCH_ROWS, [group], [leaf], False))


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
