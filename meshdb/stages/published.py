"""The published study's tables, read together so that they agree."""

from dataclasses import dataclass

import polars as pl

from meshdb.stages.prerequisites import cause_of_empty, require
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import views_in_dependency_order


@dataclass(frozen=True)
class PublishedTables:
    """Each frame is the view of its name. A cause says why that half of the study is empty."""

    year_sizes: pl.DataFrame
    cooccurrence_drift: pl.DataFrame
    cooccurrence_distribution: pl.DataFrame
    f1_trend: pl.DataFrame
    f1_outliers: pl.DataFrame
    drift_comparison: pl.DataFrame
    cooccurrence_cause: str | None
    f1_cause: str | None


def published_tables(warehouse: Warehouse) -> PublishedTables:
    with warehouse.read() as session:
        require(session, "year_pairs")
        names = [name for name, kind in PublishedTables.__annotations__.items() if kind is pl.DataFrame]
        # Each is computed once, into a temporary table that hides the view from those that build on it.
        for view in views_in_dependency_order():
            if view.name in (*names, "f1_deltas"):
                session.execute(view.sql.replace("CREATE VIEW", "CREATE TEMP TABLE", 1))
        frames = {name: session.frame(f"FROM {name}") for name in names}
        return PublishedTables(
            **frames,
            cooccurrence_cause=cause_of_empty(session, ["cooccurrence_drift"]),
            f1_cause=cause_of_empty(session, ["f1_deltas"]) if frames["f1_trend"].is_empty() else None,
        )
