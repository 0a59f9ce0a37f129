"""Vectors on their way into an index.

Checkpoints are packed into FAISS files, and those compressed, while the encoder runs. No table lists the files until
the job ends, when one transaction adds them all.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.files import replacing
from meshdb.stages.shards import finished_shards, save_shard
from meshdb.vectors.store import Shard, VectorStore, write_shard
from meshdb.warehouse import Session

TEXTS_PER_FILE = 2_000


class StagedVectors:
    """Each FAISS file that follows the `stored` ones has a numbered file of its texts' spans in the workspace."""

    def __init__(self, workspace: Path, stored: VectorStore) -> None:
        self._workspace, self._stored = workspace, stored
        self._packed: dict[int, Shard] = {}

    def _spans(self, part: int) -> Path:
        return self._workspace / f"spans-{part}.parquet"

    def resume(self, session: Session, identity: str) -> None:
        """Take up what an interrupted run left, less what it had committed, and register it."""
        for spans in self._workspace.glob("spans-*.parquet"):
            about = json.loads(pq.read_schema(spans).metadata[b"packed"])
            self._packed[about["part"]] = Shard(about["file"], about["vectors"])
            for name in about["checkpoints"]:
                (self._workspace / Path(name).name).unlink(missing_ok=True)
        self._pack_checkpoints(least_texts=1)
        self.register(session)
        for part in session.column(
            "SELECT DISTINCT part FROM staged SEMI JOIN (FROM embedded_texts WHERE identity = ?) USING (pmid, text_id)",
            [identity],
        ):
            self._spans(part).unlink()
            del self._packed[part]
        self.register(session)

    def save(self, outputs: pa.Table) -> None:
        if len(outputs) >= TEXTS_PER_FILE:
            self._pack(outputs, [])
        else:
            save_shard(self._workspace, outputs)
            self._pack_checkpoints(TEXTS_PER_FILE)
        self._store().compress()

    def finish(self) -> None:
        self._pack_checkpoints(least_texts=1)
        self._store().compress()

    def register(self, session: Session) -> None:
        """As `staged`: a row for each text, with the `part` and `file` that it is in and its `first_row` there."""
        if self._packed:
            session.register_parquet("staged", [self._spans(part) for part in self._packed])
        else:
            session.run("no_staged_vectors")

    def _store(self) -> VectorStore:
        return self._stored.followed_by([self._packed[part] for part in sorted(self._packed)])

    def _pack_checkpoints(self, least_texts: int) -> None:
        checkpoints, group, texts = finished_shards(self._workspace), [], 0
        for checkpoint in checkpoints:
            group.append(checkpoint)
            texts += pq.read_metadata(checkpoint).num_rows
            if texts >= (least_texts if checkpoint == checkpoints[-1] else TEXTS_PER_FILE):
                self._pack(pa.concat_tables(pq.ParquetFile(each).read() for each in group), group)
                group, texts = [], 0

    def _pack(self, outputs: pa.Table, checkpoints: Sequence[Path]) -> None:
        sizes = pc.list_value_length(outputs["starts"]).to_numpy()
        vectors = pc.list_flatten(outputs["vectors"]).to_numpy().reshape(sizes.sum(), -1)
        shard = write_shard(self._stored.folder, vectors)
        part = max(self._packed, default=0) + 1
        spans = outputs.drop_columns("vectors").append_column("first_row", pa.array(sizes.cumsum() - sizes))
        for name, value in {"part": part, "file": shard.file}.items():
            spans = spans.append_column(name, pa.repeat(value, len(spans)))
        about = vars(shard) | {"part": part, "checkpoints": [each.name for each in checkpoints]}
        with replacing(self._spans(part)) as temporary:
            pq.write_table(spans.replace_schema_metadata({"packed": json.dumps(about)}), temporary)
        self._packed[part] = shard
        for checkpoint in checkpoints:
            checkpoint.unlink()
