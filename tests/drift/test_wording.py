import numpy as np
import polars as pl
import pytest

from meshdb.drift.mentions import Words
from meshdb.drift.wording import Worded, Wording
from tests.drift.topics import sparse

ARTICLES = 4000


def year(rng, first_pmid, indexed_share):
    """A tenth of the articles are on the topic, and say so. Descriptor 1 is given at random."""
    on_topic = rng.random(ARTICLES) < 0.1
    texts = [" ".join(f"w{n}" for n in rng.integers(2000, size=20)) + " knee" * int(topical) for topical in on_topic]
    headings = np.column_stack([on_topic, rng.random(ARTICLES) < 0.1]) & (rng.random((ARTICLES, 1)) < indexed_share)
    return Worded.of(sparse(headings), Words.of(pl.Series(texts)), np.arange(ARTICLES) + first_pmid), on_topic


def test_scores_follow_the_text_and_not_the_heading():
    rng = np.random.default_rng(0)
    years = [year(rng, 0, 1), year(rng, ARTICLES, 0.1)]
    wording = Wording([worded for worded, _ in years], np.array([0, 1]))
    totals = []
    for worded, on_topic in years:
        scores = wording.scores(worded).toarray()
        assert scores[on_topic, 0].min() > 3 * scores[~on_topic, 0].mean()
        totals.append(scores.sum(axis=0))
    # The earlier year carries both headings ten times as often, which must not make it read more like them.
    assert totals[0] == pytest.approx(totals[1], rel=0.25)
