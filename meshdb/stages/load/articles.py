"""Staging one snapshot's article files, and committing them a group at a time."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.stages.load import ledger
from meshdb.stages.load.labels import LabelCoder
from meshdb.stages.load.ledger import FileSummary
from meshdb.stages.load.plan import Job
from meshdb.stages.load.texts import TextWriter
from meshdb.stages.refresh import refresh
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.years import Years

_COMMIT_SECONDS = 60  # about what an interruption loses
_LABELS = pa.list_(pa.int32())
_STAGED = pa.schema(
    {
        "pmid": pa.int64(),
        "year": pa.int32(),
        "revised": pa.date32(),
        "version": pa.int16(),
        "state": pa.string(),
        "labels": _LABELS,
        "major_labels": _LABELS,
        "text_id": pa.int64(),
        "journal": pa.string(),
        "indexing_method": pa.string(),
        "completed": pa.date32(),
        "file_id": pa.int32(),
        "position": pa.int32(),
    }
)


@dataclass(frozen=True)
class _StagedFile:
    job: Job
    digest: str
    file_id: int
    path: Path
    records: int
    last_label_id: int


class SnapshotLoader:
    def __init__(self, warehouse: Warehouse, snapshot: str, workspace: Path, texts: TextWriter) -> None:
        self._warehouse, self._workspace, self._texts = warehouse, workspace, texts
        with warehouse.read() as session:
            self._coder = LabelCoder(session, snapshot)
            self._next_file_id = ledger.next_file_id(session)
        self._last_stored_label = self._coder.last_id
        self._staged: list[_StagedFile] = []
        self._committed_at = time.monotonic()
        self._commit_seconds = 0.0

    @property
    def is_commit_due(self) -> bool:
        # Commits slow down as the snapshot grows, and must stay a small share of the time.
        return time.monotonic() - self._committed_at > max(_COMMIT_SECONDS, 5 * self._commit_seconds)

    def stage(self, job: Job, digest: str, batches: Iterator[pa.RecordBatch]) -> None:
        file_id, records = self._next_file_id, 0
        path = self._workspace / f"{file_id}.parquet"
        with pq.ParquetWriter(path, _STAGED, compression="lz4", use_dictionary=["state", "journal"]) as writer:
            for batch in batches:
                states = _states(batch, job.options.years)
                is_live = pc.equal(states, "live")
                self._texts.add(batch if pc.all(is_live).as_py() else batch.filter(is_live))
                writer.write_batch(self._slim(batch, states, file_id, records))
                records += len(batch)
        if not records:
            raise job.source.refusal("holds no articles; download or export it again")
        self._staged.append(_StagedFile(job, digest, file_id, path, records, self._coder.last_id))
        self._next_file_id += 1

    def _slim(self, batch: pa.RecordBatch, states: pa.Array, file_id: int, start: int) -> pa.RecordBatch:
        """The records without their text. Of one that is not shown, only what ranks it is kept."""
        labels, major_labels = self._coder.encode(batch)
        columns = {name: batch[name] for name in ("text_id", "journal", "indexing_method", "completed")}
        columns["major_labels"] = major_labels
        is_live = pc.equal(states, "live")
        if not pc.all(is_live).as_py():
            columns = {name: pc.if_else(is_live, column, None) for name, column in columns.items()}
            labels = pc.if_else(is_live, labels, pc.list_slice(labels, 0, 1))
        columns |= {name: batch[name] for name in ("pmid", "year", "revised")}
        columns |= {"version": batch["version"].fill_null(1), "state": states, "labels": labels}
        columns |= {"file_id": pa.repeat(file_id, len(batch)), "position": pa.arange(start, start + len(batch))}
        return pa.record_batch([columns[field.name].cast(field.type) for field in _STAGED], schema=_STAGED)

    def commit(self) -> list[FileSummary]:
        """Add every file that was staged whole, in one transaction."""
        staged, self._staged = self._staged, []
        self._texts.wait()
        if not staged:
            return []
        started = time.monotonic()
        with self._warehouse.write() as session:
            self._texts.finish(session)
            for file in staged:
                snapshot_id = ledger.register_file(session, file.job, file.file_id, file.digest, file.records)
            session.register_parquet("staged", [file.path for file in staged])
            session.register("coded_labels", self._coder.labels())
            counts = {row.pop("file_id"): row for row in session.records(stage_sql("staged_summary"))}
            last_staged = staged[-1].last_label_id
            session.run(
                "add_labels", snapshot_id=snapshot_id, last_stored=self._last_stored_label, last_staged=last_staged
            )
            session.run("merge_records", snapshot_id=snapshot_id)
            session.run("delete_released_texts")
            refresh(session)
        self._last_stored_label = last_staged
        self._committed_at = time.monotonic()
        self._commit_seconds = self._committed_at - started
        for file in staged:
            file.path.unlink()
        return [FileSummary.of(file.job, "loaded", records=file.records, **counts[file.file_id]) for file in staged]


def _states(batch: pa.RecordBatch, years: Years | None) -> pa.Array:
    states = pa.repeat("live", len(batch))
    if years:
        is_within = pc.and_(pc.greater_equal(batch["year"], years.first), pc.less_equal(batch["year"], years.last))
        states = pc.if_else(is_within.fill_null(False), "live", "outside")
    return pc.if_else(batch["deleted"].fill_null(False), "deleted", states)
