"""The one place that opens DuckDB."""

from meshdb.warehouse.folder import Warehouse
from meshdb.warehouse.session import Session

__all__ = ["Session", "Warehouse"]
