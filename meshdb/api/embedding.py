"""Sentence embeddings, and searching them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.stages.embed.encoders import encoder_name
from meshdb.years import YearsLike, parse_years

if TYPE_CHECKING:
    import polars as pl


class EmbeddingVerbs(Verbs):
    def embed(
        self, encoder: str | Path | None = None, *, years: YearsLike | None = None, ray: str | None = None
    ) -> pl.DataFrame:
        """Embed the sentences of the loaded articles, or of those published in `years`, that the index lacks.

        The encoder is BioBERT unless given. Returns its row of `indexes`, with the number of texts `added`.
        `ray` is the address of a Ray cluster to run on, or "local".
        """
        from meshdb.stages.embed.search import embed

        identity, added = embed(
            self.warehouse, encoder_name(encoder), None if years is None else parse_years(years), ray
        )
        query = "SELECT encoder, ? AS added, texts, sentences, dimension FROM indexes WHERE identity = ?"
        return self._frame(query, [added, identity])

    def search(
        self,
        text: str,
        *,
        top: int = 10,
        years: YearsLike | None = None,
        descriptor: str | None = None,
        encoder: str | Path | None = None,
    ) -> pl.DataFrame:
        """The embedded sentences nearest to `text`, in articles of `years` that NLM indexed with `descriptor`.

        Without `encoder`, the index that was last added to is searched.
        """
        from meshdb.stages.embed.search import search

        chosen = None if encoder is None else encoder_name(encoder)
        return search(self.warehouse, text, chosen, top, None if years is None else parse_years(years), descriptor)
