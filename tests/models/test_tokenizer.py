import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from meshdb.models import tokenizer as module
from meshdb.models.tokenizer import Tokenizer
from tests.models.synthetic import SENTENCES, bert_tokenizer

PIECES = [
    "Heart",
    "cells",
    "x",
    " ",
    "  ",
    "\n",
    "\x0b",
    "\xa0",
    "\u0301",
    "\u200b",
    "é",
    "心",
    "-",
    "[SEP]",
    "y" * 101,
]
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=5)


def with_phrase():
    pretrained = bert_tokenizer()
    pretrained.add_tokens(["Brain, Liver"])
    return pretrained


@pytest.mark.parametrize(
    "pretrained",
    [bert_tokenizer(), bert_tokenizer(do_lower_case=True), bert_tokenizer(truncation_side="left"), with_phrase()],
    ids=["cased", "uncased", "cut on the left", "token with a space"],
)
@given(texts=TEXTS, limit=st.integers(3, 20))
@example(texts=SENTENCES, limit=10)
@example(texts=[""], limit=3)
@example(texts=["x x x x x x", "x     \u200b x x x"], limit=4)
def test_ids_equal_those_of_transformers(pretrained, texts, limit):
    tokens = Tokenizer(pretrained, limit)(pa.array(["sliced off", *texts])[1:])
    expected = pretrained(texts, truncation=True, max_length=limit).input_ids
    assert tokens.lengths.tolist() == [len(ids) for ids in expected]
    assert tokens.ids.tolist() == [token for ids in expected for token in ids]


def test_the_memory_of_words_is_bounded(monkeypatch):
    monkeypatch.setattr(module, "REMEMBERED_WORDS", 3)
    tokenizer = Tokenizer(bert_tokenizer(), 20)
    for letter in "abcdefgh":
        text = f"the {letter} {letter}s"
        assert tokenizer(pa.array([text])).ids.tolist() == tokenizer.pretrained(text).input_ids
        assert len(tokenizer._by_word._known) <= 6
