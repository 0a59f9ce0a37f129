"""Storing texts while their file is still being read.

A text is invisible until a record points to it, so texts go in by short transactions, and the file as a whole
still appears at once, with its records.
"""

from dataclasses import replace
from functools import partial

import pyarrow as pa

from meshdb.threads import Background
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.folder import ROW_GROUP_ROWS
from meshdb.warehouse.scripts import stage_sql

_CHUNK_ROWS = 3 * ROW_GROUP_ROWS
_CHUNK_BYTES = 192 << 20


class TextWriter:
    """Writes one chunk in the background while the next is gathered."""

    def __init__(self, warehouse: Warehouse, writer: Background) -> None:
        self._warehouse = replace(warehouse, abandoned=writer.abandoned)
        self._writer = writer
        self._batches: list[pa.RecordBatch] = []

    def add(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch.select(["pmid", "text_id", "title", "abstract"]))
        gathered = pa.Table.from_batches(self._batches)
        if len(gathered) >= _CHUNK_ROWS or gathered.nbytes >= _CHUNK_BYTES:
            # Whole row groups only: DuckDB would compress a partly filled one again with the next chunk.
            self._batches = gathered.slice(_CHUNK_ROWS).to_batches() if len(gathered) > _CHUNK_ROWS else []
            # Joined on this thread, since compressing keeps the writer the busier of the two.
            self._writer.start(partial(self._write, gathered.slice(0, _CHUNK_ROWS).combine_chunks()))

    def wait(self) -> None:
        self._writer.wait()

    def finish(self, session: Session) -> None:
        """Add what is left to the transaction that commits the records. Call `wait` before opening it."""
        if self._batches:
            _store(session, pa.Table.from_batches(self._batches))
        self._batches = []

    def _write(self, texts: pa.Table) -> None:
        with self._warehouse.write() as session:
            _store(session, texts)


def _store(session: Session, texts: pa.Table) -> None:
    session.register_keys("incoming_keys", texts)
    unstored = session.arrow(stage_sql("unstored_texts"))["row"]
    if len(unstored):
        # In one piece, or DuckDB's threads each fill half a row group and all is compressed a second time.
        whole = texts.combine_chunks() if len(unstored) == len(texts) else texts.take(unstored)
        session.register("incoming_texts", whole)
        session.execute("INSERT INTO texts FROM incoming_texts")


def delete_unused_texts(session: Session) -> None:
    """Remove what a load that failed, or was killed, left behind."""
    session.execute("CREATE OR REPLACE TEMP VIEW released_texts AS SELECT pmid, text_id FROM texts")
    session.run("delete_released_texts")
