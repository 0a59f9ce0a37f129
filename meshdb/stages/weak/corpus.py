"""Articles with their sentences and stored vectors, as the weak-label methods read them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from meshdb.errors import WarehouseError
from meshdb.stages.embed.index import SentenceIndex
from meshdb.vectors.spans import Spans, split_article
from meshdb.vectors.store import VectorStore
from meshdb.weak.inputs import Article, Rows

Text = tuple[str | None, str | None]  # title and abstract


def texts_of(batch: pa.RecordBatch | pa.Table) -> list[Text]:
    return list(zip(batch["title"].to_pylist(), batch["abstract"].to_pylist(), strict=True))


def plain_articles(texts: Sequence[Text]) -> list[Article]:
    """Without vectors."""
    pairs = ((split_article(*text), text) for text in texts)
    return [Article(spans.sentences(*text), spans.titled, np.empty((len(spans.starts), 0))) for spans, text in pairs]


def embedded_articles(texts: Sequence[Text], located: pa.Table, store: VectorStore) -> list[Article]:
    """`located` is what SentenceIndex.locate says of the same texts."""
    if located["first_vector"].null_count:
        raise WarehouseError("the articles or their index changed meanwhile; run the command again")
    spans = list(map(Spans, *(located[name].to_pylist() for name in Spans._fields)))
    sizes = np.array([len(each.starts) for each in spans])
    ends = sizes.cumsum()
    numbers = np.repeat(located["first_vector"].to_numpy() - (ends - sizes), sizes) + np.arange(ends[-1])
    vectors = np.split(store.read(numbers), ends[:-1])
    return [
        Article(each.sentences(*text), each.titled, rows)
        for each, text, rows in zip(spans, texts, vectors, strict=True)
    ]


class StoredCorpus:
    """The texts `keys` (pmid, text_id), by row number.

    They are copied once to a mapped file in `folder`: the database would decompress much of its table for each block.
    """

    def __init__(self, index: SentenceIndex, keys: pa.Table, folder: Path) -> None:
        self.keys = keys
        self._index = index
        path = folder / "texts.arrow"
        with index.warehouse.read() as session:
            session.register_keys("keys", keys)
            query = "SELECT row, title, abstract FROM keys LEFT JOIN texts USING (pmid, text_id)"
            reader = session.batches(query, 10_000)
            with pa.ipc.new_file(str(path), reader.schema) as writer:
                for batch in reader:
                    writer.write_batch(batch)
        self._texts = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
        self._places = np.argsort(self._texts["row"].to_numpy())
        self._embedded = np.zeros(len(keys), bool)

    def embed(self, rows: Rows) -> None:
        if not self._embedded[rows].all():
            self._index.add(self.keys.take(rows))
            self._located, self._store = self._index.locate(self.keys), self._index.store()
            self._embedded = self._located["first_vector"].is_valid().to_numpy()

    def read(self, rows: Rows, with_vectors: bool) -> list[Article]:
        titles, abstracts = self._texts["title"], self._texts["abstract"]
        texts = [(titles[place].as_py(), abstracts[place].as_py()) for place in self._places[rows].tolist()]
        return (
            embedded_articles(texts, self._located.take(rows), self._store) if with_vectors else plain_articles(texts)
        )
