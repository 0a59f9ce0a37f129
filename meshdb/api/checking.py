"""Checking a saved search against MeSH's history."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs

if TYPE_CHECKING:
    import polars as pl


class CheckVerbs(Verbs):
    def check(
        self, search: str | Path | Sequence[str], *, since: int | None = None, encoding: str | None = None
    ) -> pl.DataFrame:
        """Whether each MeSH term of a file, or of a list of names, was renamed, split, introduced late or drifted.

        Returns a row per term and finding; `finding` is null for a term with none. `since` ignores earlier years.
        """
        from meshdb.readers.saved_search import Term, read_terms
        from meshdb.readers.source import Source
        from meshdb.stages.check import check_terms

        if isinstance(search, str | Path):
            terms = read_terms(Source(Path(search).expanduser(), encoding=encoding))
        else:
            terms = [Term(name.strip()) for name in search]
        # A check must not pass because a load left the alerts stale, or because they compare only two years.
        with self.warehouse.read() as session:
            is_due = session.value(
                "SELECT count(*) FROM results "
                "WHERE stage = 'alerts' AND (state <> 'current' OR (options ->> 'year_from') IS NOT NULL)"
            )
        if is_due and self.warehouse.is_writable:
            from meshdb.stages.drift.alerts import Comparison, find_alerts

            find_alerts(self.warehouse, Comparison())
        with self.warehouse.read() as session:
            return check_terms(session, terms, since)
