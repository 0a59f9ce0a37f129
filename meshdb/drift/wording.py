"""Score how much articles read like a descriptor's own, for descriptors that texts seldom name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array, vstack

from meshdb.drift.counts import Floats, Ints, uses_of
from meshdb.drift.mentions import Words

TYPICAL_WORDS = 10
_HASHED_WORDS = 2**18
_LEVELS = 4  # whole scores add up to the same in any order
_MOST_EXAMPLES = 200  # of a descriptor's articles to learn from
_LEAST_PRECISION = 0.02  # which also bounds the work: a descriptor's words are in at most 50 times its own articles


@dataclass(frozen=True)
class Worded:
    """A year's articles."""

    headings: csr_array
    words: csr_array
    lots: Floats  # from 0 to 1, drawn from the PMID alone

    @classmethod
    def of(cls, headings: csr_array, texts: Words, pmids: Ints) -> "Worded":
        columns = (texts.hashes % _HASHED_WORDS).astype(np.int32)
        present = csr_array(
            (np.ones(len(columns), bool), columns, texts.starts.astype(np.int32)), (len(pmids), _HASHED_WORDS)
        )
        present.sum_duplicates()
        return cls(headings.astype(bool), present, pl.Series(pmids).hash().to_numpy() / 2.0**64)

    def half(self, upper: bool) -> Ints:
        return np.flatnonzero((self.lots >= 0.5) == upper)


class Wording:
    """Half the articles are scored by words learned from the other half, and the other way round.

    Otherwise the year that carries a heading more would seem to read more like it.
    """

    def __init__(self, years: Sequence[Worded], descriptors: Ints) -> None:
        self._weights = {upper: _typical_words(years, descriptors, not upper) for upper in (False, True)}

    def scores(self, year: Worded) -> csr_array:
        """Articles by descriptors: from 0 up to a cap that an article with several typical words reaches."""
        blocks = [year.words[year.half(upper)] @ weights for upper, weights in self._weights.items()]
        scores = vstack(blocks).tocsr()[np.argsort(np.concatenate([year.half(upper) for upper in self._weights]))]
        scores.data = np.floor(np.minimum(scores.data, 1) * _LEVELS) ** 2
        scores.eliminate_zeros()
        return scores


def _typical_words(years: Sequence[Worded], descriptors: Ints, upper: bool) -> csr_array:
    """Words by descriptors: weights for those that best pick out each descriptor's articles in one half."""
    halves = [year.half(upper) for year in years]
    words = vstack([year.words[rows] for year, rows in zip(years, halves, strict=True)])
    carriers = vstack([year.headings[rows] for year, rows in zip(years, halves, strict=True)])[:, descriptors].T.tocsr()
    lots = np.concatenate([year.lots[rows] for year, rows in zip(years, halves, strict=True)]) * 2 % 1
    frequency = uses_of(words)

    found = []
    for row, descriptor in enumerate(descriptors):
        articles = carriers.indices[slice(*carriers.indptr[row : row + 2])]
        if not len(articles):
            continue
        examples = articles[np.argsort(lots[articles])[:_MOST_EXAMPLES]]
        word, hits = np.unique(words[examples].indices, return_counts=True)
        by_chance = frequency[word] * len(examples) / words.shape[0]
        surplus = np.where(hits > by_chance + 3 * np.sqrt(by_chance), hits - 1 - by_chance, 0)
        # The share of a word's articles that carry the descriptor, beyond chance and discounted for rare words.
        precision = np.minimum(surplus * len(articles) / len(examples) / (frequency[word] + 10), 1)
        best = np.argsort(-precision * hits, kind="stable")[:TYPICAL_WORDS]
        best = best[precision[best] >= _LEAST_PRECISION]
        if len(best):
            strength = np.sqrt(precision[best])
            cap = max(1.5 * strength @ hits[best] / len(examples), strength.max())
            found.append((strength / cap, word[best], np.full(len(best), descriptor)))
    shape = _HASHED_WORDS, years[0].headings.shape[1]
    if not found:
        return csr_array(shape, dtype=np.float32)
    weights, word, descriptor = map(np.concatenate, zip(*found, strict=True))
    return coo_array((weights.astype(np.float32), (word, descriptor)), shape).tocsr()
