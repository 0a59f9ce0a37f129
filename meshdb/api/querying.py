"""Ad-hoc SQL."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from meshdb.api.base import Verbs
from meshdb.errors import InputError
from meshdb.stages.catalog import find_view, public_views
from meshdb.stages.prerequisites import cause_of_empty_query
from meshdb.stages.udfs import register_udfs
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import names_stored_data
from meshdb.warehouse.session import Values
from meshdb.warehouse.upgrade import OWN_COLUMNS

if TYPE_CHECKING:
    import polars as pl

log = logging.getLogger(__name__)


class QueryVerbs(Verbs):
    def sql(self, query: str, values: Values = (), *, write: bool = False, **frames: object) -> pl.DataFrame:
        """Run a query or a script, and return its last result.

        `values` fill `?` or `$name` placeholders. Any other keyword names a polars, pandas or Arrow frame for the query
        to read, as in `sql("FROM mine JOIN descriptors USING (ui)", mine=frame)`. Only `write` allows changes.
        """
        with self._query_session(query, write) as session:
            _register_frames(session, frames)
            frame = session.frame(query, values)
            if frame.is_empty():
                _log_cause(session, query)
            return frame

    def views(self) -> pl.DataFrame:
        """Each public view, with what a row of it is."""
        import polars as pl

        return pl.DataFrame([{"view": name, "grain": view.grain} for name, view in public_views().items()])

    def describe(self, view: str) -> pl.DataFrame:
        """A view's columns, with their types and meanings."""
        return self._frame(
            'SELECT column_name AS "column", data_type AS type, comment AS meaning '
            f"FROM ({OWN_COLUMNS}) WHERE table_name = ? ORDER BY column_index",
            [find_view(view).name],
        )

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
        opened = (
            self.warehouse.write(transaction=False)
            if write
            else self.warehouse.read(needs_views=names_stored_data(query))
        )
        with opened as session, register_udfs(session, self.warehouse, query):
            yield session


def _register_frames(session: Session, frames: Mapping[str, object]) -> None:
    for name, frame in frames.items():
        if not hasattr(frame, "__arrow_c_stream__") and not hasattr(frame, "collect"):
            raise InputError(f"{name} is not a data frame; give the value of ${name} as values={{{name!r}: ...}}")
        # The views would read the frame in place of the warehouse's own table.
        if session.value("SELECT count(*) FROM information_schema.tables WHERE lower(table_name) = lower(?)", [name]):
            raise InputError(f"the warehouse has its own {name}; give the frame another name")
        session.register(name, frame)


def _log_cause(session: Session, query: str) -> None:
    if cause := cause_of_empty_query(session, query):
        log.warning("no rows: %s", cause)
