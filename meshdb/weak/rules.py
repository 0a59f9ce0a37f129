"""Labelling rules. Each scores a target's candidates, then says where to cut the scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from meshdb.weak.inputs import Article, Floats, Rows, Target
from meshdb.weak.terms import TermIndex, stems
from meshdb.weak.threshold import Threshold, gmm_threshold


@dataclass(frozen=True)
class Scored:
    """An entry for each candidate."""

    scores: Floats
    evidence: Rows  # the sentence that shows why
    basis: Floats  # what the threshold is fitted to; the scores, unless a rule says otherwise


@dataclass(frozen=True)
class Rule:
    score: Callable[[Target, Sequence[Article]], Scored]
    cut: Callable[[Sequence[Floats]], list[Threshold]]
    embeds: bool = True


def best_sentences(per_sentence: Sequence[Floats]) -> Scored:
    scores = np.array([values.max() for values in per_sentence], np.float64)
    return Scored(scores, np.array([values.argmax() for values in per_sentence]), scores)


def abstract_cosine(target: Target, articles: Sequence[Article]) -> Scored:
    best = best_sentences([article.abstract_vectors @ target.vector for article in articles])
    skipped = np.array([article.abstract_start for article in articles], np.intp)
    return Scored(best.scores, best.evidence + skipped, best.scores)


def title_or_abstract_cosine(target: Target, articles: Sequence[Article]) -> Scored:
    """The title may pass too, but the threshold stays the abstracts'."""
    best = best_sentences([article.vectors @ target.vector for article in articles])
    return Scored(best.scores, best.evidence, abstract_cosine(target, articles).scores)


def term_match(target: Target, articles: Sequence[Article]) -> Scored:
    index = TermIndex([target])
    return best_sentences([np.array([len(index.mentioned(s)) for s in article.sentences]) for article in articles])


def every_candidate(target: Target, articles: Sequence[Article]) -> Scored:
    """The evidence is the sentence that shares most words with the name."""
    name = set(stems(target.name))
    shared = [np.array([len(name.intersection(stems(s))) for s in article.sentences]) for article in articles]
    ones = np.ones(len(articles))
    return Scored(ones, best_sentences(shared).evidence, ones)


def own_mixture(bases: Sequence[Floats]) -> list[Threshold]:
    return [gmm_threshold(basis) for basis in bases]


def shared_mixture(bases: Sequence[Floats]) -> list[Threshold]:
    return [gmm_threshold(np.concatenate(bases))] * len(bases)


def one_half(bases: Sequence[Floats]) -> list[Threshold]:
    return [Threshold(0.5)] * len(bases)
