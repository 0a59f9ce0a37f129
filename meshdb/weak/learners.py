"""Learners turn weak labels into plain arrays, and those arrays into scores from 0 to 1, positive from one half."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from meshdb.progress import progress_bar
from meshdb.weak.inputs import Arrays, Article, Examples, Floats, Target, name_vectors
from meshdb.weak.representations import Block

DECISION = 0.5
# The published classifier is scikit-learn's default on raw BERT vectors. Ours have unit length, so the features are
# scaled to a root-mean-square spread like theirs, under which the same penalty does the same work.
FEATURE_SPREAD = 0.25


@dataclass(frozen=True)
class Learner:
    fit: Callable[[Sequence[Target], Examples], Arrays]
    score: Callable[[Sequence[Target], Arrays, Sequence[Article]], Floats]
    embeds: bool = True


def logistic(*blocks: Block) -> Learner:
    """One-vs-rest logistic regression on the blocks, side by side."""
    return Learner(partial(_fit_logistic, blocks), partial(_score_logistic, blocks))


def _fit_logistic(blocks: Sequence[Block], targets: Sequence[Target], examples: Examples) -> Arrays:
    from sklearn.linear_model import LogisticRegression

    parts = [block(targets, examples.articles) for block in blocks]
    spreads = [np.full(part.shape[1], np.sqrt(part.var(axis=0).mean()) or 1, np.float32) for part in parts]
    features, scale = np.hstack(parts), FEATURE_SPREAD / np.concatenate(spreads)
    centre = features.mean(axis=0)
    features -= centre
    features *= scale
    slopes = np.zeros((len(targets), len(centre)), np.float32)
    biases = np.zeros(len(targets), np.float32)
    with progress_bar("Training", len(targets), "descriptors") as bar:
        for column, labels in enumerate(examples.labels.T):
            if labels.any() and not labels.all():
                fitted = LogisticRegression(max_iter=1000).fit(features, labels, examples.weights)
                slopes[column] = fitted.coef_[0] * scale
                biases[column] = fitted.intercept_[0] - slopes[column] @ centre
            else:
                biases[column] = np.inf if labels.any() else -np.inf
            bar.update()
    return {"slopes": slopes, "biases": biases}


def _score_logistic(
    blocks: Sequence[Block], targets: Sequence[Target], arrays: Arrays, articles: Sequence[Article]
) -> Floats:
    from scipy.special import expit

    features = np.hstack([block(targets, articles) for block in blocks])
    return np.asarray(expit(features @ arrays["slopes"].T + arrays["biases"]))


def _keep_thresholds(targets: Sequence[Target], examples: Examples) -> Arrays:
    return {"thresholds": np.nan_to_num(examples.thresholds, nan=np.inf)}


def _score_nearest(targets: Sequence[Target], arrays: Arrays, articles: Sequence[Article]) -> Floats:
    names = name_vectors(targets)
    cosines = np.stack([(article.abstract_vectors @ names.T).max(axis=0) for article in articles])
    return np.asarray(np.clip(DECISION + 2 * (cosines - arrays["thresholds"]), 0, 1))


NEAREST_SENTENCE = Learner(_keep_thresholds, _score_nearest)
