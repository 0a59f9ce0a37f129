"""Run a method over its candidates, a block at a time, and train its classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from meshdb.progress import progress_bar
from meshdb.weak.inputs import Arrays, Article, Examples, Flags, Floats, Rows, Target
from meshdb.weak.methods import Method
from meshdb.weak.rules import Rule, Scored
from meshdb.weak.threshold import Outcome, Threshold

BLOCK_SIZE = 2_000
MOST_TRAINING_ARTICLES = 50_000


class Corpus(Protocol):
    """Articles by row number, in an order that has nothing to do with their content."""

    def embed(self, rows: Rows) -> None:
        """Make sure that these articles have vectors."""

    def read(self, rows: Rows, with_vectors: bool) -> list[Article]: ...


@dataclass(frozen=True)
class Labels:
    """One target's candidates, scored."""

    rows: Rows
    scores: Floats
    evidence: Rows
    threshold: Threshold

    @property
    def kept(self) -> Flags:
        return self.scores >= (np.inf if self.threshold.value is None else self.threshold.value)

    @property
    def outcome(self) -> Outcome:
        return (
            Outcome.NONE_PASSED if self.threshold.value is not None and not self.kept.any() else self.threshold.outcome
        )


NO_HOST = Labels(np.empty(0, np.intp), np.empty(0), np.empty(0, np.intp), Threshold(None, Outcome.NO_HOST))


def blocks(rows: Rows) -> list[Rows]:
    """Of even size, since a rule may compare the articles of a block."""
    return np.array_split(rows, -(-len(rows) // BLOCK_SIZE)) if len(rows) else []


def label(method: Method, targets: Sequence[Target], candidates: Sequence[Rows], corpus: Corpus) -> list[Labels]:
    if not any(map(len, candidates)):
        return [replace(NO_HOST, threshold=Threshold(None, Outcome.NO_CANDIDATES))] * len(targets)
    labels = _apply(method.rule, targets, candidates, corpus)
    if not method.relabels:
        return labels
    arrays, learner = train(method, targets, labels, corpus), method.learner
    relabelled = []
    for column, found in enumerate(labels):
        parts = [learner.score(targets, arrays, corpus.read(rows, learner.embeds)) for rows in blocks(found.rows)]
        relabelled.append(replace(found, scores=np.concatenate([found.scores[:0], *(p[:, column] for p in parts)])))
    return relabelled


def _apply(rule: Rule, targets: Sequence[Target], candidates: Sequence[Rows], corpus: Corpus) -> list[Labels]:
    if rule.embeds:
        corpus.embed(np.unique(np.concatenate(candidates)))
    scored = []
    with progress_bar("Scoring", sum(map(len, candidates)), "candidates") as bar:
        for target, rows in zip(targets, candidates, strict=True):
            parts = [Scored(np.empty(0), np.empty(0, np.intp), np.empty(0))]
            for block in blocks(rows):
                parts.append(rule.score(target, corpus.read(block, rule.embeds)))
                bar.update(len(block))
            scored.append(
                Scored(*map(np.concatenate, zip(*((p.scores, p.evidence, p.basis) for p in parts), strict=True)))
            )
    thresholds = rule.cut([found.basis for found in scored])
    return [
        Labels(rows, found.scores, found.evidence, threshold if len(rows) else Threshold(None, Outcome.NO_CANDIDATES))
        for rows, found, threshold in zip(candidates, scored, thresholds, strict=True)
    ]


def train(method: Method, targets: Sequence[Target], labels: Sequence[Labels], corpus: Corpus) -> Arrays:
    """Fit the method's learner. Every candidate of any target is a negative for the targets that it was not given."""
    if method.relabels:
        labels = [replace(found, scores=np.ones(len(found.rows))) for found in labels]
    rows, weights = training_sample(labels, MOST_TRAINING_ARTICLES)
    if method.learner.embeds:
        corpus.embed(rows)
    articles = [article for block in blocks(rows) for article in corpus.read(block, method.learner.embeds)]
    given = np.stack([np.isin(rows, found.rows[found.kept]) for found in labels], axis=1)
    thresholds = np.array([found.threshold.value for found in labels], np.float64)
    return method.learner.fit(targets, Examples(articles, weights, given, thresholds))


def training_sample(labels: Sequence[Labels], most: int) -> tuple[Rows, Floats]:
    """All the candidates, or about `most` of them, each weighted by the inverse of its chance to be drawn.

    Each target's labelled candidates, and its others, get an equal quota, so that a rare label keeps its examples.
    """
    rows = np.unique(np.concatenate([found.rows for found in labels]))
    if len(rows) <= most:
        return rows, np.ones(len(rows))
    groups = [np.searchsorted(rows, found.rows[side]) for found in labels for side in (found.kept, ~found.kept)]
    sizes = np.full(len(rows), np.inf)  # of the smallest group that each article is in
    for group in groups:
        sizes[group] = np.minimum(sizes[group], len(group))
    low, high = 0.0, float(len(rows))
    for _ in range(40):
        quota = (low + high) / 2
        low, high = (quota, high) if np.minimum(1, quota / sizes).sum() < most else (low, quota)
    chances = np.minimum(1, high / sizes)
    drawn = np.random.default_rng(0).random(len(rows)) < chances
    return rows[drawn], 1 / chances[drawn]
