"""What `drift` returns."""

import json
from dataclasses import dataclass

import polars as pl

from meshdb.stages.drift.alerts import Comparison
from meshdb.stages.published import PublishedTables, published_tables
from meshdb.warehouse import Warehouse


@dataclass(frozen=True)
class DriftReport(PublishedTables):
    """The alerts, beside the published study's tables."""

    alerts: pl.DataFrame  # the view drift_alerts
    year_facts: pl.DataFrame
    tested: pl.DataFrame  # per signal, model and two years: how many descriptors changed, are stable, or have too few
    comparison: Comparison
    false_discovery_rate: float


def drift_report(warehouse: Warehouse) -> DriftReport:
    published = published_tables(warehouse)
    with warehouse.read() as session:
        return DriftReport(
            **vars(published),
            alerts=session.frame("FROM drift_alerts"),
            year_facts=session.frame("FROM year_facts"),
            tested=session.frame(
                "SELECT signal, model, year_from, year_to, is_slow, count(*) FILTER (status = 'changed') AS changed, "
                "count(*) FILTER (status = 'stable') AS stable, count(*) - changed - stable AS too_few "
                "FROM current_findings GROUP BY ALL ORDER BY is_slow, year_to, model NULLS FIRST, signal"
            ),
            comparison=Comparison(**json.loads(session.value("SELECT options FROM runs WHERE stage = 'alerts'"))),
            false_discovery_rate=session.value("SELECT false_discovery_rate FROM settings"),
        )
