"""meshdb's side of the encoder benchmarks, from stored articles to stored rows.

A bare GPU host has no DuckDB or FAISS. There the rows end in the stage's own Parquet checkpoints.
"""

import shutil
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

import meshdb
from benchmarks.models_common import timed
from meshdb.models.batches import BatchFunction
from meshdb.stages.shards import finished_shards, map_articles, save_shard

HAS_WAREHOUSE = bool(find_spec("duckdb") and find_spec("faiss"))
DESTINATION = "the warehouse" if HAS_WAREHOUSE else "Parquet"
Timed = tuple[float, NDArray[np.float32]]  # seconds, and the stored values in the order of the articles


def _numbered(articles: pa.Table) -> pa.Table:
    return articles.select(["title", "abstract"]).append_column("pmid", pa.array(np.arange(len(articles)) + 1))


def _into_parquet(articles: pa.Table, function: BatchFunction, column: str, scratch: Path) -> Timed:
    pq.write_table(_numbered(articles), source := scratch / "articles.parquet")
    seconds, _ = timed(partial(map_articles, lambda: function, source, partial(save_shard, scratch), "encoding"))
    rows = pa.concat_tables(map(pq.read_table, finished_shards(scratch))).sort_by("pmid")
    return seconds, rows[column].combine_chunks().flatten().to_numpy()


def _warehouse_of(articles: pa.Table, scratch: Path):
    rows = _numbered(articles).append_column("year", pa.repeat(2020, len(articles)))
    pq.write_table(rows.append_column("mesh", pa.repeat("Synthetic", len(rows))), scratch / "articles.parquet")
    db = meshdb.open(scratch / "warehouse")
    db.load(scratch / "articles.parquet")
    return db


def embedded(articles: pa.Table, encoder: str, function: BatchFunction, scratch: Path) -> Timed:
    """`function` embeds with that encoder, which is loaded already."""
    if not HAS_WAREHOUSE:
        return _into_parquet(articles, function, "vectors", scratch)
    from meshdb.stages.embed.index import SentenceIndex

    db = _warehouse_of(articles, scratch)
    seconds, _ = timed(partial(db.embed, encoder))
    numbers = db.sql("SELECT vector FROM sentence_vectors ORDER BY pmid, vector")["vector"].to_numpy()
    return seconds, SentenceIndex(db.warehouse, encoder).store().read(numbers)


def predicted(articles: pa.Table, model: Path, labels: int, load: Callable[[], BatchFunction], scratch: Path) -> Timed:
    """Every score of the classifier in the folder `model`. In a warehouse, the time includes loading it."""
    if not HAS_WAREHOUSE:
        return _into_parquet(articles, load(), "scores", scratch)
    from meshdb.stages import registry

    db = _warehouse_of(articles, scratch)
    stored = registry.Model("timed", "bert", "timed", score_floor=0, scores_all=True, folder="timed")
    with db.warehouse.write() as session:
        registry.store_model(session, stored, [("Synthetic", None)] * labels, None)
    shutil.copytree(model, stored.path_in(db.warehouse))
    seconds, _ = timed(db.predict)
    return seconds, np.array(db.sql("SELECT scores FROM scored_texts ORDER BY pmid")["scores"].to_list(), np.float32)
