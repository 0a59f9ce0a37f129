"""Storing texts while their file is still being read.

A text is invisible until a record points to it, so texts go in by short transactions, and the file as a whole
still appears at once, with its records.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType

import pyarrow as pa

from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.folder import ROW_GROUP_ROWS
from meshdb.warehouse.scripts import stage_sql

_CHUNK_ROWS = 2 * ROW_GROUP_ROWS
_CHUNK_BYTES = 192 << 20


class TextWriter:
    """Writes one chunk in the background while the next is gathered."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._batches: list[pa.RecordBatch] = []

    def __enter__(self) -> "TextWriter":
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._thread.shutdown()

    def add(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch.select(["pmid", "text_id", "title", "abstract"]))
        gathered = pa.Table.from_batches(self._batches)
        if len(gathered) >= _CHUNK_ROWS or gathered.nbytes >= _CHUNK_BYTES:
            # Whole row groups only: DuckDB would compress a partly filled one again with the next chunk.
            self._batches = gathered.slice(_CHUNK_ROWS).to_batches() if len(gathered) > _CHUNK_ROWS else []
            self.wait()
            self._writing = self._thread.submit(self._write, gathered.slice(0, _CHUNK_ROWS))

    def wait(self) -> None:
        if self._writing:
            self._writing.result()

    def finish(self, session: Session) -> None:
        """Add what is left to the transaction that commits the records. Call `wait` before opening it."""
        if self._batches:
            _store(session, pa.Table.from_batches(self._batches))
        self._batches = []

    def _write(self, texts: pa.Table) -> None:
        with self._warehouse.write() as session:
            _store(session, texts)


def _store(session: Session, texts: pa.Table) -> None:
    session.register("incoming_keys", texts.select(["pmid", "text_id"]).append_column("row", pa.arange(0, len(texts))))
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
