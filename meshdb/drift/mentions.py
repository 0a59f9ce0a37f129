"""Find which descriptors a text names, by their names and entry terms."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array, csr_array

_SHORTEST_TERM = 4  # letters; shorter ones are abbreviations that also spell common words


def _words(text: pl.Expr) -> pl.Expr:
    """Lower-case words between single spaces, without their plural endings."""
    spaced = (" " + text.str.to_lowercase() + " ").str.replace_many(list(_PUNCTUATION), [" "])
    return spaced.str.replace_many(["ies ", "s "], ["y ", " "])


_PUNCTUATION = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t\xa0\u2010\u2011\u2013\u2014\u2019"


class MentionFinder:
    def __init__(self, terms: pl.DataFrame, width: int) -> None:
        """`terms` has the columns descriptor, term and is_name."""
        # MeSH inverts many terms: "Arthritis, Rheumatoid" is written "rheumatoid arthritis".
        natural = pl.col("term").str.split(", ").list.reverse().list.join(" ")
        self._terms = (
            terms.filter(pl.col("is_name") | (pl.col("term").str.len_chars() >= _SHORTEST_TERM))
            .select("descriptor", phrase=pl.concat_list("term", natural))
            .explode("phrase")
            .with_columns(phrase=_words(pl.col("phrase")))
            .unique()
        )
        self._width = width

    def find(self, texts: pl.Series) -> csr_array:
        """Texts by descriptors, 1 where the text names it."""
        phrases = self._terms["phrase"].unique().to_list()
        found = (
            texts.to_frame("text")
            .select(phrase=_words(pl.col("text")).str.extract_many(phrases, overlapping=True))
            .with_row_index("article")
            .explode("phrase")
            .join(self._terms, on="phrase")
            .unique(["article", "descriptor"])
        )
        at = found["article"].to_numpy(), found["descriptor"].to_numpy()
        return coo_array((np.ones(len(found), np.int32), at), (len(texts), self._width)).tocsr()
