import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.weak import combined, labelling, representations, rules, wmir
from meshdb.weak.inputs import Article, Examples, Target
from meshdb.weak.labelling import Labels, training_sample
from meshdb.weak.methods import METHODS
from meshdb.weak.threshold import Outcome, Threshold

X, Y, Z = np.eye(3, dtype=np.float32)
ARTICLE = Article(["Title", "First.", "Second.", "Third."], True, np.stack([X, Y, Z, Y]))


def test_representations_by_hand():
    targets = [Target(["Second"], Z), Target(["Title"], X)]
    expected = {"title": X, "mean": (2 * Y + Z) / 3, "best": Z, "rest": Y, "mentions": np.log([2, 2])}
    for name, row in expected.items():
        assert getattr(representations, name)(targets, [ARTICLE])[0] == pytest.approx(row), name


def test_a_title_may_pass_but_does_not_move_the_threshold():
    target = Target(["Title"], 0.8 * X + 0.6 * Z)
    abstract, either = rules.abstract_cosine(target, [ARTICLE]), rules.title_or_abstract_cosine(target, [ARTICLE])
    assert (abstract.scores[0], abstract.evidence[0]) == (pytest.approx(0.6), 2)
    assert (either.scores[0], either.evidence[0], either.basis[0]) == (pytest.approx(0.8), 0, pytest.approx(0.6))


def test_wmir_attends_to_the_sentence_that_carries_the_label():
    rng = np.random.default_rng(0)
    vectors, labels = rng.normal(0, 0.2, (200, 6, 8)).astype(np.float32), np.arange(200) % 2 == 0
    vectors[labels, 2, 0] += 1
    articles = [Article(["s"] * 6, False, rows) for rows in vectors]
    targets = [Target(["t"], np.empty(0))]
    arrays = wmir.fit(targets, Examples(articles, np.ones(200), labels[:, None], np.empty(1)))
    assert arrays["attention"][0].argmax() == 0
    assert ((wmir.score(targets, arrays, articles)[:, 0] >= 0.5) == labels).mean() > 0.8


def test_combined_does_not_label_a_crowd_of_unlikely_candidates():
    crowd = np.random.default_rng(0).uniform(0, 0.2, 100_000)
    unlikely, certain = combined.cut([crowd, np.ones(5)])
    assert Labels(np.arange(len(crowd)), crowd, np.empty(0), unlikely).outcome == Outcome.NONE_PASSED
    assert certain == Threshold(0.5)


def test_a_training_sample_keeps_rare_labels_and_stands_for_all_candidates():
    common = Labels(np.arange(20_000), np.arange(20_000) % 2, np.empty(0), Threshold(0.5))
    rare = Labels(np.arange(10_000, 30_000), np.arange(20_000) % 1000 == 0, np.empty(0), Threshold(0.5))
    rows, weights = training_sample([common, rare], 3_000)
    assert len(rows) == pytest.approx(3_000, rel=0.1)
    assert weights.sum() == pytest.approx(30_000, rel=0.1)
    assert np.isin(rare.rows[rare.kept], rows).all()


class ListCorpus(list):
    def embed(self, rows):
        pass

    def read(self, rows, with_vectors):
        return [self[row] for row in rows]


@given(
    texts=st.lists(st.lists(st.sampled_from(["", "iron", "The", "(IRN) lipid"]), min_size=1, max_size=3), min_size=1),
    method=st.sampled_from(sorted(set(METHODS) - {"westclass"})),
)
def test_any_candidates_give_finite_scores_in_blocks_of_any_size(texts, method, monkeypatch):
    monkeypatch.setattr(labelling, "BLOCK_SIZE", 3)
    corpus = ListCorpus(Article(each, True, np.stack([[X, Y, Z][len(s) % 3] for s in each])) for each in texts)
    targets = [Target(["Iron"], Y), Target(["+"], Z)]
    labels = labelling.label(METHODS[method], targets, [np.arange(len(corpus)), np.arange(1)], corpus)
    assert [len(found.scores) for found in labels] == [len(corpus), 1]
    assert all(np.isfinite(found.scores).all() for found in labels)
    scores = METHODS[method].learner.score(targets, labelling.train(METHODS[method], targets, labels, corpus), corpus)
    assert ((scores >= 0) & (scores <= 1)).all()
