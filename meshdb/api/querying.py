"""Ad-hoc SQL."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from meshdb.api.base import Verbs
from meshdb.stages.causes import cause_of_empty_query
from meshdb.stages.udfs import register_udfs
from meshdb.warehouse import Session
from meshdb.warehouse.session import Values

if TYPE_CHECKING:
    import polars as pl

log = logging.getLogger(__name__)


class QueryVerbs(Verbs):
    def sql(self, query: str, values: Values = (), *, write: bool = False) -> pl.DataFrame:
        """Run a query or a script, and return its last result.

        `values` fill `?` or `$name` placeholders. The warehouse is read-only unless `write` is set.
        """
        with self._query_session(query, write) as session:
            frame = session.frame(query, values)
            if frame.is_empty():
                _log_cause(session, query)
            return frame

    @contextmanager
    def stream(self, query: str, *, write: bool = False) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
        """Like `sql`, for results larger than memory: the column names, and the rows as they come."""
        with self._query_session(query, write) as session:
            rows = session.stream(query)
            columns, first = session.columns, list(islice(rows, 1))
            yield columns, chain(first, rows)
            if not first:
                _log_cause(session, query)

    @contextmanager
    def _query_session(self, query: str, write: bool) -> Iterator[Session]:
        opened = self.warehouse.write(transaction=False) if write else self.warehouse.read()
        with opened as session, register_udfs(session, self.warehouse, query):
            yield session


def _log_cause(session: Session, query: str) -> None:
    if cause := cause_of_empty_query(session, query):
        log.warning("no rows: %s", cause)
