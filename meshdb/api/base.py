"""What every group of verbs shares."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Self

from meshdb.errors import InputError
from meshdb.threads import limit_threads
from meshdb.warehouse import Warehouse
from meshdb.warehouse.session import Values

if TYPE_CHECKING:
    import polars as pl


class Verbs:
    def __init__(
        self, path: str | Path | None = None, *, memory_limit: str | None = None, threads: int | None = None
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"--threads must be 1 or more, not {threads}")
        if threads:
            limit_threads(threads)
        folder = Path(path or os.environ.get("MESHDB_WAREHOUSE") or "warehouse").expanduser().absolute()
        if folder.name == "mesh.duckdb" and not folder.is_dir():
            folder = folder.parent
        if folder.is_file():
            raise InputError(f"{folder} is a file; a warehouse is a folder that holds mesh.duckdb")
        self.warehouse = Warehouse(folder, memory_limit, threads)

    def __repr__(self) -> str:
        return f"meshdb.open({str(self.warehouse.folder)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Nothing to release: each verb connects for as long as it needs."""

    def _frame(self, query: str, values: Values = ()) -> pl.DataFrame:
        with self.warehouse.read() as session:
            return session.frame(query, values)
