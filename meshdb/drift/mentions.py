"""Find which descriptors a text names, by their names and entry terms."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from meshdb.drift.counts import Ints

_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t\xa0\u2010\u2011\u2013\u2014\u2019"
_SHORTEST_TERM = 4  # letters; shorter ones are abbreviations that also spell common words
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Words:
    """Texts as one run of hashed words: in lower case, without plural endings, and with a gap after each text."""

    hashes: NDArray[np.uint64]
    starts: Ints  # where each text begins, and where the last ends

    @classmethod
    def of(cls, texts: pl.Series) -> "Words":
        spaced = (texts.fill_null("").str.to_lowercase() + " ").str.replace_many(list(_PUNCTUATION), [" "])
        words = spaced.str.replace_many(["ies ", "s "], ["y ", " "]).str.split(" ")
        return cls(words.explode().hash().to_numpy(), np.append(0, words.list.len().cum_sum()).astype(np.int64))


class MentionFinder:
    def __init__(self, terms: pl.DataFrame, width: int) -> None:
        """`terms` has the columns descriptor, term and is_name."""
        # MeSH inverts many terms: "Arthritis, Rheumatoid" is written "rheumatoid arthritis".
        natural = pl.col("term").str.split(", ").list.reverse().list.join(" ")
        phrases = (
            terms.filter(pl.col("is_name") | (pl.col("term").str.len_chars() >= _SHORTEST_TERM))
            .select("descriptor", phrase=pl.concat_list("term", natural))
            .explode("phrase")
            .with_columns(pl.col("phrase").str.strip_chars(_PUNCTUATION + " "))
            .unique()
        )
        words = Words.of(phrases["phrase"])
        lengths, hashes = np.diff(words.starts) - 1, np.zeros(len(phrases), np.uint64)
        # For each number of words: the hashes of the phrases that begin so, and the phrases that end there.
        self._steps: list[tuple[pl.Series, pl.DataFrame]] = []
        for place in range(lengths.max(initial=0)):
            longer = lengths > place
            hashes[longer] = hashes[longer] * _MIXER + words.hashes[words.starts[:-1][longer] + place]
            ending = phrases.select("descriptor", hash=hashes).filter(lengths == place + 1)
            self._steps.append((pl.Series(np.unique(hashes[lengths > place + 1])).implode(), ending))
        self._width = width

    def find(self, texts: Words) -> csr_array:
        """Texts by descriptors, 1 where the text names it. Every run of words grows while it can still be a phrase."""
        runs = pl.DataFrame({"hash": texts.hashes}).with_row_index("end")
        found = [pl.DataFrame(schema={"end": pl.UInt32, "descriptor": pl.Int64})]
        for beginnings, ending in self._steps:
            found.append(runs.join(ending, on="hash").select("end", pl.col("descriptor").cast(pl.Int64)))
            runs = runs.filter(pl.col("hash").is_in(beginnings), pl.col("end") + 1 < len(texts.hashes))
            ends = runs["end"].to_numpy() + 1
            runs = pl.DataFrame({"end": ends, "hash": runs["hash"].to_numpy() * _MIXER + texts.hashes[ends]})
        ends, descriptors = pl.concat(found).to_numpy().T
        text = np.repeat(np.arange(len(texts.starts) - 1), np.diff(texts.starts))[ends]
        named = coo_array((np.ones(len(text), bool), (text, descriptors)), (len(texts.starts) - 1, self._width))
        return named.tocsr().astype(np.int32)
