"""One encoder's sentence vectors in a warehouse: adding texts, and reading them back."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from meshdb.models.embedder import Embedder, load_embedder
from meshdb.stages.shards import finished_shards, map_to_shards
from meshdb.vectors.batches import load_embed_function
from meshdb.vectors.store import Shard, VectorStore, write_shard
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)

TEXTS_PER_FILE = 2_000


def numbered(keys: pa.Table) -> pa.Table:
    """The pmid and text_id of each row, with its number."""
    return keys.select(["pmid", "text_id"]).append_column("row", pa.array(np.arange(len(keys))))


def stored_vectors(session: Session, warehouse: Warehouse, identity: str) -> VectorStore:
    query = "SELECT file, vectors FROM vector_shards WHERE identity = ? ORDER BY first_vector"
    shards = [Shard(Path(file).name, vectors) for file, vectors in session.rows(query, [identity])]
    return VectorStore(warehouse.folder / "indexes" / Path(identity).name, shards)


class SentenceIndex:
    """The encoder is loaded on first use, and its identity, not its name, decides which vectors are its own."""

    def __init__(self, warehouse: Warehouse, encoder: str, ray: str | None = None) -> None:
        self.warehouse = warehouse
        self.encoder = encoder
        self.ray = ray

    @cached_property
    def embedder(self) -> Embedder:
        return load_embedder(self.encoder)

    @property
    def identity(self) -> str:
        return self.embedder.identity

    @property
    def folder(self) -> Path:
        return self.warehouse.folder / "indexes" / self.identity

    def store(self) -> VectorStore:
        identity = self.identity
        with self.warehouse.read() as session:
            return stored_vectors(session, self.warehouse, identity)

    def add(self, keys: pa.Table) -> int:
        """Embed those of these texts (pmid, text_id) that the index lacks, and return how many that was."""
        return self.add_wanted(lambda session: session.register("wanted", keys))

    def add_wanted(self, define_wanted: Callable[[Session], object]) -> int:
        """The same, for the texts of a table or view `wanted` that the caller defines."""
        with self.warehouse.workspace(f"embed-{self.identity}") as workspace:
            with self.warehouse.write() as session:
                session.run(
                    "use_index", identity=self.identity, encoder=self.encoder, dimension=self.embedder.dimension
                )
            self._commit(workspace)  # what an interrupted run had finished
            source = workspace / "unembedded.parquet"
            with self.warehouse.read() as session:
                define_wanted(session)
                due = session.copy_to_parquet(stage_sql("unembedded_texts"), source, {"identity": self.identity})
            if due:
                log.info("embedding %s articles with %s", f"{due:,}", self.encoder)
                make_function = partial(load_embed_function, self.encoder, self.identity)
                map_to_shards(make_function, source, workspace, "embedding", self.ray)
                self._commit(workspace)
            store = self.store()
            store.compress()
            for leftover in {path.name for path in self.folder.glob("*")} - store.files():
                (self.folder / leftover).unlink()
        return due

    def _commit(self, workspace: Path) -> None:
        """Move checkpoints into FAISS files a few at a time, so that the disk never holds them all twice."""
        for files in _groups(finished_shards(workspace)):
            for batch in pa.concat_tables(map(pq.read_table, files)).combine_chunks().to_batches(2 * TEXTS_PER_FILE):
                table = pa.Table.from_batches([batch])
                table = table.filter(self.locate(table)["first_vector"].is_null())
                if len(table):
                    self._append(table)
            for file in files:
                file.unlink()

    def _append(self, table: pa.Table) -> None:
        vectors = pc.list_flatten(table["vectors"]).to_numpy().reshape(-1, self.embedder.dimension)
        shard = write_shard(self.folder, vectors)
        sizes = pc.list_value_length(table["starts"]).to_numpy()
        staged = table.drop_columns("vectors").append_column("first_row", pa.array(sizes.cumsum() - sizes))
        with self.warehouse.write() as session:
            session.register("staged", staged)
            session.run("add_vectors", identity=self.identity, file=shard.file, vectors=shard.vectors)

    def locate(self, keys: pa.Table) -> pa.Table:
        """For each text in turn: first_vector, titled, starts and ends; NULL where it is not embedded."""
        values = [self.identity]
        with self.warehouse.read() as session:
            session.register("keys", numbered(keys))
            return session.arrow(
                "SELECT first_vector, titled, starts, ends FROM keys "
                "LEFT JOIN (FROM embedded_texts WHERE identity = ?) USING (pmid, text_id) ORDER BY row",
                values,
            ).combine_chunks()

    def allowed(
        self,
        store: VectorStore,
        *,
        years: tuple[int, int] | None = None,
        label_ids: Sequence[int] | None = None,
        snapshot: str | None = None,
        indexed_before: int | None = None,
    ) -> NDArray[np.bool_]:
        """Marks the store's vectors whose articles pass the filters."""
        first_year, last_year = years or (None, None)
        values = {"identity": self.identity, "first_year": first_year, "last_year": last_year}
        filters = {"label_ids": label_ids, "snapshot": snapshot, "indexed_before": indexed_before}
        with self.warehouse.read() as session:
            runs = session.arrow(stage_sql("searchable_vectors"), values | filters)
        firsts, sizes = (column.to_numpy() for column in runs.columns)
        known = firsts < len(store)  # another process may have added vectors since the store was listed
        steps = np.zeros(len(store) + 1, np.int8)
        steps[firsts[known]] += 1
        steps[(firsts + sizes)[known]] -= 1
        return steps.cumsum(dtype=np.int8)[:-1].astype(bool)


def _groups(files: Sequence[Path]) -> Iterator[list[Path]]:
    group, texts = [], 0
    for file in files:
        group.append(file)
        texts += pq.read_metadata(file).num_rows
        if texts >= TEXTS_PER_FILE or file == files[-1]:
            yield group
            group, texts = [], 0
