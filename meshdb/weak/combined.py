"""The default rule: the chance that an article carries the target, from its words, its meaning and its neighbours.

A logistic model with fixed weights joins the signals. Those from embeddings are standardised among the candidates, so
one set of weights serves any encoder. `python -m benchmarks.weak_combiner` fits them again.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from meshdb.weak.clues import ClueFinder
from meshdb.weak.inputs import Article, Floats, Rows, Target
from meshdb.weak.rules import Scored, best_sentences
from meshdb.weak.terms import stems
from meshdb.weak.threshold import Threshold

WEIGHTS = {
    "bias": -1.0,
    "mentioned": -1.46,
    "mentions": 0.76,
    "coverage": 2.92,
    "in_sentence": -0.84,
    "in_article": 0.71,
    "initials": 1.14,
    "host_alone": -1.29,
    "coverage_throughout": -0.32,
    "word_neighbours": 1.74,
    "vector_neighbours": 3.23,
    "near_name": 0.87,
    "near_hosts": -0.91,
    "share": 0.17,
    "host_share": 0.26,
    "coherence": -2.24,
    "mentioned_where_common": -2.42,
    "mentioned_where_coherent": 4.14,
}
# A rough chance from the words alone, which an article's neighbours then vote with.
_FIRST_GUESS = {"bias": -2.5, "mentioned": 1.5, "coverage": 1.8, "mentions": 0.7, "initials": 0.7, "in_article": 0.7}
LIKELY = 0.3
# Fewer candidates than any that the weights were fitted on say little as a whole, and are taken to be usual ones.
_ENOUGH_CANDIDATES = 20
_USUAL_SHARE = 0.3
_USUAL_COHERENCE = 0.5


def _standardised(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-6))


def _neighbours(similarities: Floats, guesses: Floats, ridge: float) -> Floats:
    """Each article's guess as a kernel ridge regression on the other articles predicts it, less the mean guess."""
    kernel = similarities - similarities.mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    kernel /= kernel.diagonal().mean() + 1e-6
    inverse = linalg.inv(kernel + ridge * np.eye(len(kernel)))
    centred = guesses - guesses.mean()
    return np.asarray(centred - inverse @ centred / inverse.diagonal())


def _word_similarities(articles: Sequence[Article]) -> Floats:
    # The title counts twice. The empty word keeps the vocabulary from being empty.
    bags = [["", *(stem for s in (a.sentences[0], *a.sentences) for stem in stems(s))] for a in articles]
    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(bags)
    return np.asarray((vectors @ vectors.T).toarray())


def weigh(weights: dict[str, float], found: dict[str, Floats]) -> Floats:
    return np.asarray(expit(sum(weight * found[name] for name, weight in weights.items())))


def signals(target: Target, articles: Sequence[Article]) -> tuple[dict[str, Floats], Rows]:
    """The values that WEIGHTS weighs, and each article's most telling sentence."""
    finder = ClueFinder(target, articles)
    clues = [finder.clues(article) for article in articles]
    mentions = np.array([clue.mentions.sum() for clue in clues])
    found = {
        "bias": np.ones(len(articles)),
        "mentioned": np.sign(mentions),
        "mentions": np.log1p(mentions),
        "coverage": np.array([clue.coverage.max() ** 2 for clue in clues]),
    }
    for name in ("in_sentence", "in_article", "initials", "host_alone"):
        found[name] = np.array([getattr(clue, name) for clue in clues], np.float64)
    guesses = weigh(_FIRST_GUESS, found)
    means = normalize(np.array([a.abstract_vectors.mean(axis=0) + a.vectors[0] / 2 for a in articles], np.float64))
    host = np.mean(target.host_vectors, axis=0) if len(target.host_vectors) else np.zeros_like(target.vector)
    near_name = _standardised(means @ target.vector)
    # An encoder is trusted as far as it agrees with the words; one not trained for similarity hardly does.
    trust = 0.1 + max(0, float(np.mean(near_name * _standardised(guesses))))
    share, host_share = found["mentioned"].mean(), found["host_alone"].mean()
    word_neighbours = _neighbours(_word_similarities(articles), guesses, ridge=1)
    # High where the articles that mention the target are alike: it is then their topic, and not a passing phrase.
    coherence = np.mean(_standardised(word_neighbours) * _standardised(guesses))
    seen = min(1, len(articles) / _ENOUGH_CANDIDATES)
    share, coherence = seen * share + (1 - seen) * _USUAL_SHARE, seen * coherence + (1 - seen) * _USUAL_COHERENCE
    found |= {
        "coverage_throughout": _standardised(np.array([np.sqrt(np.mean(clue.coverage**2)) for clue in clues])),
        "word_neighbours": word_neighbours,
        "vector_neighbours": _neighbours(means @ means.T, guesses, ridge=4),
        "near_name": trust * near_name,
        "near_hosts": trust * _standardised(means @ host),
        # The same for all candidates: how common the target seems among them, and how much of a topic.
        "share": found["bias"] * np.log(share + 0.02),
        "host_share": found["bias"] * host_share,
        "coherence": found["bias"] * coherence,
        "mentioned_where_common": found["mentioned"] * share,
        "mentioned_where_coherent": found["mentioned"] * coherence,
    }
    telling = [
        2 * clue.mentions + clue.coverage + article.vectors @ target.vector
        for clue, article in zip(clues, articles, strict=True)
    ]
    return found, best_sentences(telling).evidence


def score(target: Target, articles: Sequence[Article]) -> Scored:
    found, evidence = signals(target, articles)
    chances = weigh(WEIGHTS, found)
    return Scored(chances, evidence, chances)


def cut(bases: Sequence[Floats]) -> list[Threshold]:
    """The cut with the best F1 if the chances are right, which lies at half of that F1, but never below LIKELY.

    Without the floor, a descriptor whose subject did not exist yet would be given to its least unlikely candidates.
    """
    thresholds = []
    for chances in bases:
        falling = np.sort(chances)[::-1]
        expected_f1 = 2 * falling.cumsum() / (np.arange(1, len(falling) + 1) + falling.sum())
        thresholds.append(Threshold(max(LIKELY, float(expected_f1.max(initial=0)) / 2)))
    return thresholds
