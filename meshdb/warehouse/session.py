"""An open connection. Every statement passes through here, with its values bound."""

from __future__ import annotations

import inspect
import json
import logging
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, Any

import duckdb

from meshdb.errors import QueryError
from meshdb.warehouse.scripts import stage_sql

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

log = logging.getLogger(__name__)
Values = Sequence[object] | Mapping[str, object]


def quoted(name: str) -> str:
    """An SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """An SQL string, for the few statements that take no bound values."""
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # what Ctrl-C during a statement comes out as
            raise KeyboardInterrupt from error
        raise
    except duckdb.Error as error:
        if "read-only mode" in str(error):
            raise QueryError("this statement changes the warehouse; allow it with --write") from error
        raise QueryError(str(error).replace("\n\n", "\n")) from error


@contextmanager
def interruptible(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Make Ctrl-C reach all of a query's threads. By itself DuckDB stops one, and waits for the others to finish."""
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return

    def interrupt(number: int, frame: FrameType | None) -> None:
        try:
            previous(number, frame)
        except KeyboardInterrupt:
            with suppress(duckdb.ConnectionException):  # closed already
                connection.interrupt()
            raise

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, previous)


class Session:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self.connection = connection

    def execute(self, sql: str, values: Values = ()) -> duckdb.DuckDBPyConnection:
        """Run one statement or a script. Named values go to the statements that use them."""
        with translated_errors():
            return self.connection.execute(*self._all_but_last(sql, values))

    def _all_but_last(self, sql: str, values: Values) -> tuple[duckdb.Statement, Values | None]:
        """Run a script up to its last statement, and return that one with its values."""
        bound: list[tuple[duckdb.Statement, Values | None]] = []
        for statement in self.connection.extract_statements(sql):
            used = values
            if isinstance(values, Mapping):
                used = {name: value for name, value in values.items() if name in statement.named_parameters}
            bound.append((statement, used if statement.named_parameters else None))
        if not bound:
            raise QueryError("the query is empty")
        for statement, own_values in bound:
            log.debug("%s", statement.query)
            if statement is not bound[-1][0]:
                self.connection.execute(statement, own_values).complete()
        return bound[-1]

    def _relation(self, sql: str, values: Values) -> duckdb.DuckDBPyRelation:
        statement, used = self._all_but_last(sql, values)
        return self.connection.sql(statement, params=used)

    def run(self, script: str, /, **values: object) -> None:
        """Run a script from sql/stages."""
        self.execute(stage_sql(script), values)

    def rows(self, sql: str, values: Values = ()) -> list[tuple[Any, ...]]:
        with translated_errors():
            return self.execute(sql, values).fetchall()

    def records(self, sql: str, values: Values = ()) -> list[dict[str, Any]]:
        rows = self.rows(sql, values)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def column(self, sql: str, values: Values = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, values)]

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first cell of the result, or None without one."""
        return next(iter(self.column(sql, values)), None)

    @property
    def columns(self) -> list[str]:
        """The last result's column names."""
        return [column[0] for column in self.connection.description or []]

    def stream(self, sql: str, values: Values = ()) -> Iterator[tuple[Any, ...]]:
        """Run the query now, and fetch its rows as they are asked for."""
        result = self.execute(sql, values)

        def fetched() -> Iterator[tuple[Any, ...]]:
            with translated_errors():
                while rows := result.fetchmany(10_000):
                    yield from rows

        return fetched()

    def arrow(self, sql: str, values: Values = ()) -> pa.Table:
        with translated_errors():
            return self._relation(sql, values).to_arrow_table()

    def batches(self, sql: str, rows: int) -> pa.RecordBatchReader:
        """A result too large for memory, as Arrow batches."""
        with translated_errors():
            return self.connection.sql(sql).to_arrow_reader(rows)

    def frame(self, sql: str, values: Values = ()) -> pl.DataFrame:
        with translated_errors():
            frame: pl.DataFrame = self._relation(sql, values).pl()
        return frame

    def register(self, name: str, table: object) -> None:
        """Make an Arrow table or a data frame readable under a name, for this session only."""
        with translated_errors():
            self.connection.register(name, table)

    def register_keys(self, name: str, texts: pa.Table) -> None:
        """Register each text's pmid and text_id, with its `row` number."""
        import pyarrow as pa

        self.register(name, texts.select(["pmid", "text_id"]).append_column("row", pa.arange(0, len(texts))))

    def register_function(self, name: str, function: Callable[..., pa.Array], takes: Sequence[str], gives: str) -> None:
        """Make a function of Arrow arrays callable in SQL, for this session only. It is given NULLs too."""
        from duckdb.func import FunctionNullHandling, PythonUDFType

        function.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [inspect.Parameter(f"column{place}", inspect.Parameter.POSITIONAL_ONLY) for place in range(len(takes))]
        )
        self.connection.create_function(
            name,
            function,
            [self.connection.sqltype(each) for each in takes],
            self.connection.sqltype(gives),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )

    def register_parquet(self, name: str, files: Sequence[Path]) -> None:
        # DuckDB reads a path as a glob, and a warehouse's folder may have brackets in its name.
        paths = ", ".join(literal(str(file).replace("[", "[[]")) for file in files)
        self.execute(
            f"CREATE OR REPLACE TEMP VIEW {quoted(name)} AS FROM read_parquet([{paths}], hive_partitioning = false)"
        )

    def copy_to_parquet(self, sql: str, path: Path, values: Values = ()) -> int:
        """Write a query's result as zstd Parquet, and return its number of rows."""
        query = sql.rstrip().removesuffix(";")
        options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, USE_TMP_FILE false"
        return int(self.value(f"COPY ({query}\n) TO {literal(str(path))} ({options})", values))

    def record_run(self, stage: str, subject: str, inputs: str, options: Mapping[str, object] | None = None) -> None:
        """Note what a stage's result was made from. It is current while `stage_inputs` gives the same digest."""
        self.run("record_run", stage=stage, subject=subject, inputs=inputs, options=json.dumps(dict(options or {})))
