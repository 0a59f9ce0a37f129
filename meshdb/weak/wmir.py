"""Weighted multiple-instance regression (Pappas and Popescu-Belis 2017): an article is a learned mean of sentences.

The weights within an abstract are solved with their sum held at one, then clipped at zero and rescaled, in place of
the paper's quadratic program for each abstract.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from meshdb.weak.inputs import Arrays, Article, Examples, Floats, Target

ROUNDS = 4
WEIGHT_PENALTY = 1.0
RIDGE = 0.003  # as a share of the vectors' total variance, so that it suits any encoder


class _Bags:
    """The abstracts' sentence vectors in one matrix."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self.vectors = np.concatenate([article.abstract_vectors for article in articles])
        self.sizes = np.array([len(article.abstract_vectors) for article in articles])
        self.offsets = np.concatenate([[0], self.sizes.cumsum()])

    def sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.offsets[:-1])

    def spread(self, per_bag: Floats) -> Floats:
        return np.repeat(per_bag, self.sizes)

    def weights(self, deviations: Floats) -> Floats:
        """Equal shares moved by `deviations`, made non-negative and to sum to one in each abstract."""
        shares = np.maximum(deviations + self.spread((1 - self.sums(deviations)) / self.sizes), 0)
        return (shares / self.spread(self.sums(shares))).astype(np.float32)

    def means(self, weights: Floats) -> Floats:
        return np.asarray(sparse.csr_array((weights, np.arange(len(weights)), self.offsets)) @ self.vectors)


def _factor(gram: Floats) -> object:
    penalty = RIDGE * np.trace(gram) + 1e-9
    return linalg.cho_factor(gram + penalty * np.eye(len(gram)))


def fit(targets: Sequence[Target], examples: Examples) -> Arrays:
    bags = _Bags(examples.articles)
    centre = bags.vectors.mean(axis=0)
    bags.vectors -= centre
    sentence_gram = _factor(bags.vectors.T @ bags.vectors)
    counts = examples.weights.astype(np.float32)
    slopes, attention = np.zeros((2, len(targets), len(centre)), np.float32)
    biases = np.zeros(len(targets), np.float32)
    equal = bags.weights(np.zeros(len(bags.vectors)))
    for column in np.flatnonzero(examples.labels.any(axis=0)):
        labels, weights = examples.labels[:, column].astype(np.float32), equal
        for _ in range(ROUNDS):
            means = bags.means(weights)
            middle = counts @ means / counts.sum()
            scaled = (means - middle) * np.sqrt(counts)[:, None]
            slopes[column] = linalg.cho_solve(_factor(scaled.T @ scaled), (labels * np.sqrt(counts)) @ scaled)
            biases[column] = counts @ labels / counts.sum() - middle @ slopes[column]
            votes = bags.vectors @ slopes[column] + biases[column]
            mean_vote = bags.sums(votes) / bags.sizes
            leverage = votes - bags.spread(mean_vote)
            step = (labels - mean_vote) / (WEIGHT_PENALTY + bags.sums(leverage**2))
            weights = bags.weights(leverage * bags.spread(step))
        attention[column] = linalg.cho_solve(sentence_gram, (weights - equal) @ bags.vectors)
    return {"slopes": slopes, "biases": biases - slopes @ centre, "attention": attention}


def score(targets: Sequence[Target], arrays: Arrays, articles: Sequence[Article]) -> Floats:
    bags = _Bags(articles)
    votes, attention = arrays["slopes"] @ bags.vectors.T, arrays["attention"] @ bags.vectors.T
    columns = [bags.sums(bags.weights(attention[column]) * votes[column]) for column in range(len(targets))]
    return np.asarray(np.clip(np.stack(columns, axis=1) + arrays["biases"], 0, 1))
