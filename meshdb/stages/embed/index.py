"""One encoder's sentence vectors in a warehouse: adding texts, and reading them back."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from meshdb.models.embedder import Embedder, load_embedder
from meshdb.stages.embed.staged import StagedVectors
from meshdb.stages.shards import map_articles
from meshdb.vectors.batches import load_embed_function
from meshdb.vectors.store import Shard, VectorStore
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)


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

    def store(self) -> VectorStore:
        identity = self.identity
        with self.warehouse.read() as session:
            return stored_vectors(session, self.warehouse, identity)

    def add(self, keys: pa.Table) -> int:
        """Embed those of these texts (pmid, text_id) that the index lacks, and return how many that was."""
        return self.add_wanted(lambda session: session.register("wanted", keys))

    def add_wanted(self, define_wanted: Callable[[Session], object]) -> int:
        """The same, for the texts of a table or view `wanted` that the caller defines."""
        index = {"identity": self.identity, "encoder": self.encoder, "dimension": self.embedder.dimension}
        with self.warehouse.workspace(f"embed-{self.identity}") as workspace:
            with self.warehouse.write() as session:
                session.run("add_index", **index)
            staged, source = StagedVectors(workspace, self.store()), workspace / "unembedded.parquet"
            with self.warehouse.read() as session:
                staged.resume(session, self.identity)
                define_wanted(session)
                due = session.copy_to_parquet(stage_sql("unembedded_texts"), source, index)
            if due:
                log.info("embedding %s articles with %s", f"{due:,}", self.encoder)
                make_function = partial(load_embed_function, self.encoder, self.identity)
                map_articles(make_function, source, staged.save, "embedding", self.ray)
            staged.finish()
            with self.warehouse.write() as session:
                staged.register(session)
                session.run("add_vectors", **index)
            store = self.store()
            for leftover in {path.name for path in store.folder.glob("*")} - store.files():
                (store.folder / leftover).unlink()
        return due

    def locate(self, keys: pa.Table) -> pa.Table:
        """For each text in turn: first_vector, titled, starts and ends; NULL where it is not embedded."""
        values = [self.identity]
        with self.warehouse.read() as session:
            session.register_keys("keys", keys)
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
