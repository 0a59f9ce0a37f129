"""The SQL functions' bodies, from Arrow arrays to an Arrow array. NULL text gives NULL."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from meshdb.errors import InputError, MeshdbError, WarehouseError
from meshdb.models.classifiers import load_classifier
from meshdb.models.sentences import split_sentences_array
from meshdb.stages import registry
from meshdb.stages.embed.encoders import encoder_name, latest_encoder
from meshdb.warehouse import Session, Warehouse
from meshdb.weak.threshold import gmm_threshold

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from meshdb.models.embedder import Embedder

log = logging.getLogger(__name__)

_PREDICTIONS = pa.list_(pa.struct({"descriptor": pa.string(), "ui": pa.string(), "score": pa.float64()}))
# A Python function takes a fixed number of arguments, so macros supply the optional last one.
_MACROS = """
CREATE TEMP MACRO embed(text) AS meshdb_embed(text, ''), (text, encoder) AS meshdb_embed(text, encoder);
CREATE TEMP MACRO similarity(a, b) AS meshdb_similarity(a, b, ''),
    (a, b, encoder) AS meshdb_similarity(a, b, encoder);
CREATE TEMP MACRO predict(text) AS meshdb_predict(text, ''), (text, model) AS meshdb_predict(text, model);
"""


def _by_choice(choices: pa.Array) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Each encoder or model that the rows name, with those rows."""
    names = np.array(choices.to_pylist(), object)
    return ((name, np.flatnonzero(names == name)) for name in dict.fromkeys(names))


class Functions:
    """What they need of the warehouse is read at once, since no other query can run while they do."""

    def __init__(self, session: Session, warehouse: Warehouse) -> None:
        self.failure: MeshdbError | None = None
        self._warehouse = warehouse
        self._lock = threading.Lock()
        self._latest_encoder = latest_encoder(session)
        self._models = {model.model: (key, model) for key, model in registry.stored_models(session).items()}
        self._outputs = session.rows("SELECT model_id, position, descriptor, ui FROM model_descriptors")
        self._threshold = session.value("SELECT threshold FROM settings")
        self._embedders: dict[str, Embedder] = {}
        self._predictors: dict[str, Callable[[pa.Array], list[Any]]] = {}
        text, listed = "VARCHAR", "STRUCT(descriptor VARCHAR, ui VARCHAR, score DOUBLE)[]"
        self._register(session, "sentences", split_sentences_array, [text], "VARCHAR[]")
        self._register(session, "gmm_threshold", _thresholds, ["DOUBLE[]"], "DOUBLE")
        self._register(session, "meshdb_embed", self._embed, [text] * 2, "FLOAT[]")
        self._register(session, "meshdb_similarity", self._similarity, [text] * 3, "DOUBLE")
        self._register(session, "meshdb_predict", self._predict, [text] * 2, listed)
        session.execute(_MACROS)

    def _register(
        self, session: Session, name: str, body: Callable[..., pa.Array], takes: list[str], gives: str
    ) -> None:
        def call(*columns: pa.ChunkedArray) -> pa.Array:
            arrays = [column.combine_chunks() for column in columns]
            given = np.logical_and.reduce([array.is_valid().to_numpy(zero_copy_only=False) for array in arrays])
            try:
                with self._lock:  # DuckDB calls from several threads, and a model already uses every core
                    results = body(*(array.filter(given) for array in arrays))
            except MeshdbError as error:
                self.failure = error
                raise
            return results.take(pa.array(given.cumsum() - 1, mask=~given))

        session.register_function(name, call, takes, gives)

    def _embedder(self, choice: str) -> Embedder:
        if choice not in self._embedders:
            name = encoder_name(choice or self._latest_encoder)
            if not choice:
                log.info("embedding with %s", name)
            from meshdb.models.embedder import load_embedder

            self._embedders[choice] = load_embedder(name)
        return self._embedders[choice]

    def _vectors(self, texts: pa.Array, choice: str) -> NDArray[np.float32]:
        distinct = texts.dictionary_encode()
        return self._embedder(choice).embed(distinct.dictionary).take(np.asarray(distinct.indices), axis=0)

    def _embed(self, texts: pa.Array, encoders: pa.Array) -> pa.Array:
        vectors: dict[int, NDArray[np.float32]] = {}
        for choice, rows in _by_choice(encoders):
            vectors.update(zip(rows.tolist(), self._vectors(texts.take(rows), choice), strict=True))
        return pa.array([vectors[row] for row in range(len(texts))], pa.list_(pa.float32()))

    def _similarity(self, first: pa.Array, second: pa.Array, encoders: pa.Array) -> pa.Array:
        cosines = np.zeros(len(first))
        for choice, rows in _by_choice(encoders):
            both = self._vectors(pa.concat_arrays([first.take(rows), second.take(rows)]), choice)
            cosines[rows] = (both[: len(rows)] * both[len(rows) :]).sum(axis=1)
        return pa.array(cosines)

    def _predict(self, texts: pa.Array, models: pa.Array) -> pa.Array:
        predictions: dict[int, Any] = {}
        for choice, rows in _by_choice(models):
            if choice not in self._predictors:
                self._predictors[choice] = self._predictor(choice or self._default_model())
            predictions.update(zip(rows.tolist(), self._predictors[choice](texts.take(rows)), strict=True))
        return pa.array([predictions[row] for row in range(len(texts))], _PREDICTIONS)

    def _default_model(self) -> str:
        """The latest of the study's own classifiers, or else the latest weak one."""
        ranked = [(m.classifier != registry.WEAK, key, m.model) for key, m in self._models.values() if m.folder]
        if not ranked:
            raise WarehouseError("predict() needs a model; run `meshdb train` or `meshdb weak label`")
        log.info("predicting with model %s", max(ranked)[2])
        return max(ranked)[2]

    def _predictor(self, name: str) -> Callable[[pa.Array], list[Any]]:
        if name not in self._models:
            raise InputError(f"there is no model {name!r}; stored: {', '.join(self._models) or 'none'}")
        model_id, model = self._models[name]
        folder = model.path_in(self._warehouse)
        score: Callable[[pa.Array], NDArray[Any]]
        if model.classifier == registry.WEAK:
            from meshdb.stages.weak.predict import AbstractClassifier

            score = AbstractClassifier(folder).score
        else:
            score = load_classifier(folder).score
        threshold = self._threshold if model.threshold is None else model.threshold
        named = {position: (descriptor, ui) for owner, position, descriptor, ui in self._outputs if owner == model_id}

        def passing(scores: NDArray[np.float64]) -> list[tuple[str, str | None, float]]:
            # Two outputs may have come to mean one descriptor; the higher score is kept.
            rising = [place for place in np.argsort(scores) if scores[place] >= threshold and place in named]
            best = {named[place]: scores[place] for place in rising}
            return sorted(((*names, value) for names, value in best.items()), key=lambda row: (-row[2], row[0]))

        return lambda texts: list(map(passing, score(texts).astype(np.float64)))


def _thresholds(lists: pa.Array) -> pa.Array:
    return pa.array([gmm_threshold(scores).value for scores in lists.to_pylist()], pa.float64())
