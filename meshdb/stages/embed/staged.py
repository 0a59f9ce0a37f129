"""Vectors on their way into an index.

Checkpoints are packed into FAISS files while the encoder runs, so the disk never holds them all twice. No table lists
those files until the job ends, when one transaction adds them all.
"""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.files import replacing
from meshdb.stages.shards import finished_shards
from meshdb.vectors.store import write_shard
from meshdb.warehouse import Session

TEXTS_PER_FILE = 2_000


class StagedVectors:
    """Each FAISS file in `folder` has a file of its texts' spans in `workspace`."""

    def __init__(self, workspace: Path, folder: Path) -> None:
        self._workspace, self._folder = workspace, folder

    def _spans(self) -> list[Path]:
        return sorted(self._workspace.glob("spans-*.parquet"))

    def resume(self, session: Session, identity: str) -> None:
        """Take up what an interrupted run left, less what it had committed, and register it."""
        for spans in self._spans():
            for name in json.loads(pq.read_schema(spans).metadata[b"shards"]):
                (self._workspace / Path(name).name).unlink(missing_ok=True)
        self.pack(everything=True)
        self.register(session)
        committed = session.column(
            "SELECT DISTINCT part FROM staged SEMI JOIN (FROM embedded_texts WHERE identity = ?) USING (pmid, text_id)",
            [identity],
        )
        for spans in self._spans():
            if spans.name in committed:
                spans.unlink()
        self.register(session)

    def pack(self, everything: bool = False) -> None:
        """Pack the checkpoints that fill a file, or else all."""
        shards, group, texts = finished_shards(self._workspace), [], 0
        for shard in shards:
            group.append(shard)
            texts += pq.read_metadata(shard).num_rows
            if texts >= TEXTS_PER_FILE or (everything and shard == shards[-1]):
                self._pack(group)
                group, texts = [], 0

    def _pack(self, shards: list[Path]) -> None:
        table = pa.concat_tables(pq.ParquetFile(shard).read() for shard in shards)
        sizes = pc.list_value_length(table["starts"]).to_numpy()
        written = write_shard(self._folder, pc.list_flatten(table["vectors"]).to_numpy().reshape(sizes.sum(), -1))
        path = self._workspace / shards[0].name.replace("shard", "spans")
        spans = table.drop_columns("vectors").append_column("first_row", pa.array(sizes.cumsum() - sizes))
        for name, value in {"part": path.name, "file": written.file}.items():
            spans = spans.append_column(name, pa.repeat(value, len(spans)))
        with replacing(path) as temporary:
            pq.write_table(spans.replace_schema_metadata({"shards": json.dumps([s.name for s in shards])}), temporary)
        for shard in shards:
            shard.unlink()

    def register(self, session: Session) -> None:
        """As `staged`: a row for each text, with the `part` and `file` that it is in and its `first_row` there."""
        if spans := self._spans():
            session.register_parquet("staged", spans)
        else:
            session.run("no_staged_vectors")
