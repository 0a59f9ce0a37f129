"""The embedding step: a batch of articles in, their sentences' offsets and vectors out."""

from functools import partial

import numpy as np
import pyarrow as pa

from meshdb.errors import ModelError
from meshdb.models.batches import BatchFunction
from meshdb.models.embedder import Embedder, load_embedder
from meshdb.vectors.spans import split_article


def load_embed_function(encoder: str, identity: str) -> BatchFunction:
    embedder = load_embedder(encoder)
    if embedder.identity != identity:
        raise ModelError(f"{encoder} has other weights here than where the job started; give every node the same")
    return partial(embed_batch, embedder)


def embed_batch(embedder: Embedder, batch: pa.RecordBatch) -> pa.RecordBatch:
    """Replace title and abstract with `titled`, `starts`, `ends` and `vectors`, an article's vectors end to end."""
    texts = list(zip(batch["title"].to_pylist(), batch["abstract"].to_pylist(), strict=True))
    spans = [split_article(*text) for text in texts]
    vectors = embedder.embed(
        [sentence for each, text in zip(spans, texts, strict=True) for sentence in each.sentences(*text)]
    )
    offsets = np.cumsum([0, *(len(each.starts) for each in spans)]) * embedder.dimension
    columns = {name: batch[name] for name in batch.schema.names if name not in ("title", "abstract")}
    columns["titled"] = pa.array([each.titled for each in spans], pa.bool_())
    columns["starts"] = pa.array([each.starts for each in spans], pa.list_(pa.int32()))
    columns["ends"] = pa.array([each.ends for each in spans], pa.list_(pa.int32()))
    columns["vectors"] = pa.LargeListArray.from_arrays(offsets, vectors.ravel())
    return pa.RecordBatch.from_pydict(columns)
