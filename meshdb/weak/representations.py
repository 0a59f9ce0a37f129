"""What an article is to the logistic regression. Each function gives a block of features, a row for each article."""

from collections.abc import Callable, Sequence

import numpy as np

from meshdb.weak.inputs import Article, Floats, Target, name_vectors
from meshdb.weak.terms import TermIndex

Block = Callable[[Sequence[Target], Sequence[Article]], Floats]


def mean(targets: Sequence[Target], articles: Sequence[Article]) -> Floats:
    return np.stack([article.abstract_vectors.mean(axis=0) for article in articles])


def title(targets: Sequence[Target], articles: Sequence[Article]) -> Floats:
    """The first sentence stands in for a missing title."""
    return np.stack([article.vectors[0] for article in articles])


def _with_best(targets: Sequence[Target], articles: Sequence[Article]) -> list[tuple[Floats, int]]:
    """Each abstract, and its sentence that is nearest to any target."""
    names = name_vectors(targets)
    abstracts = [article.abstract_vectors for article in articles]
    return [(vectors, int((vectors @ names.T).max(axis=1).argmax())) for vectors in abstracts]


def best(targets: Sequence[Target], articles: Sequence[Article]) -> Floats:
    return np.stack([vectors[row] for vectors, row in _with_best(targets, articles)])


def rest(targets: Sequence[Target], articles: Sequence[Article]) -> Floats:
    """The mean of all sentences but the best; of a one-sentence abstract, that sentence."""
    pairs = _with_best(targets, articles)
    return np.stack([(np.delete(v, row, axis=0) if len(v) > 1 else v).mean(axis=0) for v, row in pairs])


def mentions(targets: Sequence[Target], articles: Sequence[Article]) -> Floats:
    """For each target, the logarithm of one more than the sentences that mention it."""
    index, counts = TermIndex(targets), np.zeros((len(articles), len(targets)), np.float32)
    for row, article in enumerate(articles):
        for sentence in article.sentences:
            counts[row, list(index.mentioned(sentence))] += 1
    return np.log1p(counts)
