"""The descriptors that a run takes up, and what the methods are told about them."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import polars as pl

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.lookup import find_descriptor
from meshdb.stages.weak.period import Period
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak.inputs import Target
from meshdb.weak.terms import rarities


def requested_uis(session: Session, typed: Sequence[str]) -> list[str]:
    found = [find_descriptor(session, each) for each in typed]
    if unknown := [name for name, ui in found if ui is None]:
        raise InputError(f"no loaded MeSH release has {unknown[0]!r}; load one that does, for its terms and hosts")
    return sorted({str(ui) for _, ui in found})


def new_targets(
    session: Session, period: Period, requested: list[str], top: int | None, min_articles: int | None
) -> pl.DataFrame:
    """position, ui and divide. `top` and `min_articles` count the test articles that carry a descriptor."""
    targets = session.frame(stage_sql("weak_new_descriptors"), asdict(period) | {"requested": requested})
    if targets.is_empty():
        raise WarehouseError(
            f"no descriptor is {period}; load that year's MeSH release, or choose --old and --new or a --descriptor"
        )
    if top is None and min_articles is None:
        return targets
    session.register("targets", targets)
    session.run("weak_test_articles", **asdict(period))
    kept = session.frame(
        "SELECT ui, divide FROM targets "
        "LEFT JOIN (SELECT unnest(positions) AS position, pmid FROM test_articles) USING (position) "
        "GROUP BY position, ui, divide HAVING count(pmid) >= ? ORDER BY count(pmid) DESC, position LIMIT ?",
        [min_articles or 0, top],
    )
    if kept.is_empty():
        raise WarehouseError(f"no descriptor {period} has {min_articles} test articles; lower --min-articles")
    return kept.select(pl.int_range(pl.len(), dtype=pl.Int32).alias("position"), pl.all())


class Vocabulary:
    def __init__(self, session: Session) -> None:
        self._rows = {row["ui"]: row for row in session.records(stage_sql("weak_vocabulary"))}

    def has_host(self, ui: str) -> bool:
        return bool(self._rows[ui]["has_host"])

    def targets(self, uis: Sequence[str], index: SentenceIndex | None) -> list[Target]:
        """Without an index the vectors are empty."""
        rows = [self._rows[ui] for ui in uis]
        names = sorted({name for row in rows for name in (row["descriptor"], *row["sources"])})
        vectors = index.embedder.embed(names) if index else np.empty((len(names), 0), np.float32)
        vector_of = dict(zip(names, vectors, strict=True))
        rarity = rarities((row["descriptor"], *row["terms"]) for row in self._rows.values())
        return [
            Target(
                list(dict.fromkeys([row["descriptor"], *row["terms"]])),
                vector_of[row["descriptor"]],
                row["sources"],
                [vector_of[name] for name in row["sources"]],
                rarity,
            )
            for row in rows
        ]
