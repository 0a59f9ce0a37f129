"""Train, load and run a multi-label classifier of any kind."""

from __future__ import annotations

import json
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from meshdb.errors import ModelError
from meshdb.models.options import CLASSIFIERS, TrainOptions

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

    from meshdb.models.batches import BatchFunction
    from meshdb.models.training import TrainingSet

MANIFEST = "classifier.json"


class Classifier(Protocol):
    def score(self, texts: pa.Array) -> NDArray[np.float32]:
        """Probabilities: a row for each text and a column for each label."""


class ClassifierKind(Protocol):
    def train(self, examples: TrainingSet, options: TrainOptions, folder: Path) -> None: ...

    def load(self, folder: Path) -> Classifier: ...


def train_classifier(examples: pa.Table, label_count: int, options: TrainOptions, folder: Path) -> None:
    """Fit a classifier to title, abstract and labels (positions below `label_count`), and save it in `folder`.

    Called again with the same arguments, it carries on from what the folder holds.
    """
    from meshdb.models.training import CHECKPOINT, TrainingSet

    training_set = TrainingSet.from_table(examples, label_count)
    manifest = {"kind": options.classifier, "labels": label_count, "trained_on": training_set.fingerprint(options)}
    folder.mkdir(parents=True, exist_ok=True)
    if _read_manifest(folder) != manifest:
        (folder / MANIFEST).unlink(missing_ok=True)
        _kind(options.classifier).train(training_set, options, folder)
        # Written last: a folder without a readable manifest holds an unfinished model.
        (folder / MANIFEST).write_text(json.dumps(manifest))
    # safetensors writes through files named .tmp*, which a kill leaves behind.
    for leftover in [*folder.glob(f"{CHECKPOINT}*"), *folder.glob(".tmp*")]:
        leftover.unlink()


def load_classifier(folder: Path) -> Classifier:
    kind = _read_manifest(folder).get("kind")
    if kind is None:
        raise ModelError(f"{folder} holds no finished classifier; train it again")
    if kind not in CLASSIFIERS:
        raise ModelError(f"{folder} holds a classifier of the unknown kind {kind!r}; upgrade meshdb")
    return _kind(kind).load(folder)


def load_predictor(folder: Path, floor: float) -> BatchFunction:
    return partial(predict_batch, load_classifier(folder), floor=floor)


def predict_batch(classifier: Classifier, batch: pa.RecordBatch, floor: float) -> pa.RecordBatch:
    """Replace title and abstract with the `positions` and `scores` of the labels that score `floor` or more."""
    from meshdb.models.training import article_texts

    return with_scores(batch, classifier.score(article_texts(batch)), floor)


def with_scores(batch: pa.RecordBatch, scores: NDArray[np.float32], floor: float) -> pa.RecordBatch:
    """`predict_batch`'s output, from scores that are at hand."""
    import numpy as np
    import pyarrow as pa

    kept = scores >= np.float64(floor)
    offsets = pa.array(np.concatenate([[0], kept.sum(axis=1).cumsum()]), pa.int32())
    columns = {name: batch[name] for name in batch.schema.names if name not in ("title", "abstract")}
    columns["positions"] = pa.ListArray.from_arrays(offsets, pa.array(kept.nonzero()[1], pa.int32()))
    columns["scores"] = pa.ListArray.from_arrays(offsets, pa.array(scores[kept], pa.float32()))
    return pa.RecordBatch.from_pydict(columns)


def _kind(name: str) -> ClassifierKind:
    return cast(ClassifierKind, import_module(CLASSIFIERS[name]))


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
