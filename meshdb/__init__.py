"""MEDLINE and MeSH in a DuckDB warehouse. Start with `meshdb.open()`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.errors import InputError, MeshdbError, ModelError, QueryError, WarehouseError

if TYPE_CHECKING:
    from meshdb.api.database import MeshDB

__all__ = ["InputError", "MeshdbError", "ModelError", "QueryError", "WarehouseError", "open"]


def open(path: str | Path | None = None, *, memory_limit: str | None = None, threads: int | None = None) -> MeshDB:
    """The warehouse in that folder, else in $MESHDB_WAREHOUSE, else in ./warehouse.

    It holds no connection, so there is nothing to close. The folder is made by the first verb that writes.
    `memory_limit` is DuckDB's. `threads` also limits torch, BLAS and Arrow, for the whole process.
    """
    # Imported here, so that meshdb.models loads on hosts without DuckDB.
    from meshdb.api.database import MeshDB

    return MeshDB(path, memory_limit=memory_limit, threads=threads)
