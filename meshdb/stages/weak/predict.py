"""Running a weak classifier, on the warehouse's stored vectors or on any text."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from meshdb.models.batches import BatchFunction
from meshdb.models.classifiers import with_scores
from meshdb.models.embedder import load_embedder
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.weak.corpus import embedded_articles, plain_articles, texts_of
from meshdb.warehouse import Warehouse
from meshdb.weak.classifier import WeakClassifier
from meshdb.weak.inputs import Article, Floats

Scorer = Callable[[pa.RecordBatch], Floats]


def stored_text_scorer(
    warehouse: Warehouse, classifier: WeakClassifier, source: Path, ray: str | None = None
) -> Scorer:
    """Embeds what the index lacks of a Parquet file's texts, and returns a function that scores its batches."""
    if classifier.identity is None:
        return lambda batch: classifier.score(plain_articles(texts_of(batch)))
    index = SentenceIndex(warehouse, classifier.encoder, ray)
    classifier.require_encoder(index.identity)
    index.add(pq.read_table(source, columns=["pmid", "text_id"]))
    store = index.store()

    def score(batch: pa.RecordBatch) -> Floats:
        located = index.locate(pa.Table.from_batches([batch]))
        return classifier.score(embedded_articles(texts_of(batch), located, store))

    return score


def weak_batch_function(
    warehouse: Warehouse, folder: Path, source: Path, floor: float, ray: str | None
) -> BatchFunction:
    score = stored_text_scorer(warehouse, WeakClassifier.load(folder), source, ray)
    return lambda batch: with_scores(batch, score(batch), floor)


class AbstractClassifier:
    """A weak classifier as a models.Classifier: each text is read as an abstract, and embedded on the spot."""

    def __init__(self, folder: Path) -> None:
        self._classifier = WeakClassifier.load(folder)
        self._embedder = load_embedder(self._classifier.encoder) if self._classifier.identity else None
        if self._embedder:
            self._classifier.require_encoder(self._embedder.identity)

    def score(self, texts: pa.Array) -> Floats:
        articles = plain_articles([(None, text) for text in texts.to_pylist()])
        if self._embedder and articles:
            vectors = self._embedder.embed([sentence for article in articles for sentence in article.sentences])
            parts = np.split(vectors, np.cumsum([len(article.sentences) for article in articles[:-1]], dtype=int))
            articles = [Article(each.sentences, False, rows) for each, rows in zip(articles, parts, strict=True)]
        return self._classifier.score(articles)
