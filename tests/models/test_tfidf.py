import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from meshdb.models import tfidf as module
from meshdb.models.tfidf import Tfidf


@given(st.lists(st.text("aAbÉ1 -.\n", max_size=20), max_size=12))
def test_vectors_equal_scikit_learns(monkeypatch, texts):
    monkeypatch.setattr(module, "BLOCK", 5)
    texts = [*texts, "a", "A"]
    column = pa.chunked_array([texts[:1], texts[1:]], pa.large_string())
    ours = Tfidf.fit(column)
    theirs = TfidfVectorizer(token_pattern=r"\w+", min_df=2, sublinear_tf=True)
    expected = theirs.fit_transform(texts).toarray()
    assert sorted(ours.words.to_pylist()) == sorted(theirs.vocabulary_)
    order = [theirs.vocabulary_[word] for word in ours.words.to_pylist()]
    np.testing.assert_allclose(sparse.vstack(list(ours.transform(column))).toarray(), expected[:, order], atol=1e-6)
