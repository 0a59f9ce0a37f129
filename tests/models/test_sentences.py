import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from meshdb.models.sentences import split_sentences, split_sentences_array


def test_abbreviations_and_decimals_end_no_sentence():
    first, second = "E. coli grew by 2.5% (P < 0.05), e.g. in broth.", "RESULTS: It died."
    assert split_sentences(f" {first}  {second}\n") == [first, second]


def test_an_array_keeps_its_rows():
    texts = pa.chunked_array([["It grew. It died.", None], [" "]])
    assert split_sentences_array(texts).to_pylist() == [["It grew.", "It died."], None, []]


@given(st.text('aB .?\n(é)"3'))
def test_nothing_but_white_space_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
