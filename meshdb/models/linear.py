"""The `linear` classifier: logistic regressions over TF-IDF, fitted together and calibrated on held-out articles."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save
from scipy import optimize, sparse
from scipy.special import expit

from meshdb.errors import ModelError
from meshdb.models.options import TrainOptions
from meshdb.models.tfidf import Tfidf
from meshdb.models.training import TrainingSet, announce_duration
from meshdb.progress import progress_bar

Floats = NDArray[np.float32]

WEIGHTS = "linear.safetensors"
WORDS = "words.json"
EPOCHS = 5
LEARNING_RATE = 3.0
BATCH_SIZE = 256
DAMPING = 8.0  # AdaGrad's starting sum: keeps rare words from taking full steps, which would overfit
FOLDS = 5
CALIBRATION_ARTICLES = 10_000


@dataclass(frozen=True)
class LinearClassifier:
    tfidf: Tfidf
    weights: Floats
    bias: Floats

    def score(self, texts: pa.Array) -> Floats:
        blocks = [expit(vectors @ self.weights + self.bias) for vectors in self.tfidf.transform(texts)]
        return np.concatenate(blocks) if blocks else np.empty((0, len(self.bias)), dtype=np.float32)


class _Regression:
    """One logistic regression for each label, trained by AdaGrad on the words that each batch holds."""

    def __init__(self, vectors: sparse.csr_array, examples: TrainingSet, options: TrainOptions) -> None:
        self.vectors, self.targets, self.options = vectors, examples.targets, options
        self.bias = examples.log_odds()
        self.weights = np.zeros((vectors.shape[1], len(self.bias)), dtype=np.float32)

    def fit(self, rows: NDArray[np.intp]) -> Iterator[int]:
        """Learn from `rows`, starting afresh, and yield the size of each batch."""
        self.weights[:] = 0
        squares = np.full_like(self.weights, DAMPING)
        random = np.random.default_rng(self.options.seed)
        size = self.options.batch_size or min(BATCH_SIZE, len(rows) // 16 + 1)
        for _ in range(self.options.epochs or EPOCHS):
            for batch in np.split(random.permutation(rows), range(size, len(rows), size)):
                block = self.vectors[batch]
                errors = expit(block @ self.weights + self.bias) - self.targets[batch]
                by_word = block.T.tocsr()
                words = np.flatnonzero(np.diff(by_word.indptr))
                gradient = by_word[words] @ errors
                total = squares[words]
                total += gradient * gradient
                squares[words] = total
                gradient *= self.options.learning_rate or LEARNING_RATE
                gradient /= np.sqrt(total, out=total)
                self.weights[words] -= gradient
                yield len(batch)


def train(examples: TrainingSet, options: TrainOptions, folder: Path) -> None:
    tfidf = Tfidf.fit(examples.texts)
    blocks = []
    with progress_bar("Counting words", len(examples), "articles") as bar:
        for block in tfidf.transform(examples.texts):
            blocks.append(block)
            bar.update(block.shape[0])
    vectors = sparse.vstack(blocks, format="csr")
    del blocks

    # Small sets need every fold for calibration; a large one holds out a single slice.
    order = np.random.default_rng(options.seed).permutation(len(examples))
    fold_count = max(FOLDS, len(order) // CALIBRATION_ARTICLES)
    folds = np.array_split(order, fold_count)[: -(-CALIBRATION_ARTICLES * fold_count // len(order))]
    work = sum(len(order) - len(fold) for fold in folds) * (options.epochs or EPOCHS)

    regression = _Regression(vectors, examples, options)
    started = time.perf_counter()
    tried = sum(islice(regression.fit(order), 20))
    announce_duration(len(examples), "CPU", (time.perf_counter() - started) * work / tried)

    weights = np.zeros_like(regression.weights)
    margins = []
    with progress_bar("Training", work, "articles") as bar:
        for fold in folds:
            for size in regression.fit(np.setdiff1d(order, fold)):
                bar.update(size)
            margins.append(vectors[fold] @ regression.weights)
            weights += regression.weights / len(folds)
    slope, bias = _calibrate(np.concatenate(margins), examples.targets[np.concatenate(folds)], regression.bias)
    (folder / WORDS).write_text(json.dumps(tfidf.words.to_pylist()))
    (folder / WEIGHTS).write_bytes(save({"idf": tfidf.idf, "weights": weights * slope, "bias": bias}))


def load(folder: Path) -> LinearClassifier:
    try:
        words = pa.array(json.loads((folder / WORDS).read_bytes()), pa.large_string())
        arrays = load_file(folder / WEIGHTS)
        return LinearClassifier(Tfidf(words, arrays["idf"]), arrays["weights"], arrays["bias"])
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(f"the classifier in {folder} is damaged ({error}); train it again") from error


def _calibrate(margins: Floats, targets: NDArray[np.bool_], log_odds: Floats) -> tuple[Floats, Floats]:
    """Platt scaling: the slope and bias that turn each label's held-out margins into probabilities.

    A prior draws each slope toward the others' and each bias toward its label's log-odds,
    which is what a label with a handful of examples goes by.
    """
    centre = margins.mean(axis=0)
    centred = (margins - centre).astype(np.float64)

    def loss(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        slope, shift = parameters.reshape(2, -1)
        logits = centred * slope + (log_odds + shift)
        errors = expit(logits) - targets
        spread, steepness = slope - slope.mean(), slope.mean() - 1
        prior = 2 * spread @ spread + shift @ shift / 8 + steepness**2 / 2
        slope_gradient = (errors * centred).sum(axis=0) + 4 * spread + steepness / len(slope)
        value = np.logaddexp(0, logits).sum() - logits[targets].sum() + prior
        return value, np.concatenate([slope_gradient, errors.sum(axis=0) + shift / 4])

    start = np.repeat([1.0, 0.0], len(log_odds))
    bounds = [(0, None)] * len(log_odds) + [(None, None)] * len(log_odds)
    fitted = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60})
    slope, shift = fitted.x.astype(np.float32).reshape(2, -1)
    return slope, log_odds + shift - slope * centre
