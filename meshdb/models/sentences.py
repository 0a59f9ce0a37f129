"""Split titles and abstracts into sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sentencex

if TYPE_CHECKING:
    import pyarrow as pa


def split_sentences(text: str | None) -> list[str]:
    """The sentences of an English text, without the white space around them."""
    return [sentence for piece in sentencex.segment("en", text or "") if (sentence := piece.strip())]


def split_sentences_array(texts: pa.Array | pa.ChunkedArray) -> pa.ListArray:
    """A list of sentences for each text; NULL for NULL."""
    import pyarrow as pa

    sentences = [None if text is None else split_sentences(text) for text in texts.to_pylist()]
    return pa.array(sentences, pa.list_(pa.string()))
