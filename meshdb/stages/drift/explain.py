"""One descriptor's history, and the likely cause of its drift."""

import json
import logging
from dataclasses import dataclass
from typing import Any

import polars as pl

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.lookup import find_descriptor
from meshdb.stages.prerequisites import require
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Explanation:
    """`history` is its rows of descriptor_history; those that read articles are for the two years in focus only."""

    descriptor: str
    ui: str | None
    year_from: int
    year_to: int
    cause: str | None  # None where it has no alert for the years in focus
    evidence: str
    alerts: pl.DataFrame  # its rows of drift_alerts
    tests: pl.DataFrame  # its rows of drift_tests
    history: pl.DataFrame
    year_facts: pl.DataFrame
    years: list[int]  # all the years that have articles


def explain(warehouse: Warehouse, typed: str, year: int | None) -> Explanation:
    with warehouse.read() as session:
        require(session, "records")
        descriptor, ui = find_descriptor(session, typed)
        require(session, "year_pairs")
        due = session.column("SELECT stage FROM alert_inputs ANTI JOIN runs USING (stage, subject, inputs)")
        if "alerts" not in due and not (due and warehouse.is_writable):
            return _explanation(session, descriptor, ui, year)
        options = session.value("SELECT options FROM current_alert_runs WHERE run_model = ''")
    if not warehouse.is_writable:
        raise WarehouseError("the alerts are missing or stale, and the warehouse is read-only; copy it to run `drift`")
    from meshdb.stages.drift.alerts import Comparison, find_alerts

    log.info("the alerts are missing or stale; finding them first")
    find_alerts(warehouse, Comparison(**json.loads(options or "{}")))
    with warehouse.read() as session:
        return _explanation(session, descriptor, ui, year)


def _explanation(session: Session, descriptor: str, ui: str | None, year: int | None) -> Explanation:
    alerts = session.frame("FROM drift_alerts WHERE descriptor = ?", [descriptor])
    tests = session.frame("FROM drift_tests WHERE descriptor = ?", [descriptor])
    spans = session.rows("SELECT DISTINCT year_from, year_to FROM current_findings WHERE NOT is_slow ORDER BY ALL")
    if year is not None and year not in (ends := [year_to for _, year_to in spans]):
        raise InputError(f"--year is the later of two years that were compared: {', '.join(map(str, ends))}")
    in_reach = pl.col("year_to") == year if year else pl.lit(True)
    if (leading := _leading_alert(alerts.filter(in_reach))) is not None:
        span, cause, evidence = (leading["year_from"], leading["year_to"]), leading["cause"], leading["evidence"]
    else:
        # Without an alert, look at the years in which its usage moved most.
        usage = tests.filter(in_reach, signal="usage").sort(_moved_articles(), descending=True, nulls_last=True)
        span = (
            usage.select("year_from", "year_to").row(0)
            if len(usage)
            else [s for s in spans if year in (None, s[1])][-1]
        )
        cause, evidence = None, _no_alert(tests.filter(in_reach))
    history = session.frame(
        stage_sql("explain_descriptor"), {"descriptor": descriptor, "year_from": span[0], "year_to": span[1]}
    )
    years = session.column("SELECT year FROM year_parts ORDER BY year")
    return Explanation(
        descriptor, ui, *span, cause, evidence, alerts, tests, history, session.frame("FROM year_facts"), years
    )


def _moved_articles() -> pl.Expr:
    """About how many articles a finding concerns, which compares across signals."""
    share_moved = (pl.col("articles_to") - pl.col("articles_to") / (1 + pl.col("effect"))).abs()
    larger = pl.max_horizontal("articles_from", "articles_to")
    return (
        pl.when(signal="usage")
        .then(share_moved.fill_nan(None))
        .otherwise(pl.col("effect").abs() * larger)
        .fill_null(larger)
    )


def _leading_alert(alerts: pl.DataFrame) -> dict[str, Any] | None:
    """The alert that concerns the most articles. Headings come before models, and lasting changes before blips."""
    ranked = alerts.sort(
        pl.col("signal") != "f1",
        pl.col("shape").ne_missing("blip"),
        _moved_articles(),
        descending=True,
        maintain_order=True,
    )
    return ranked.row(0, named=True) if len(ranked) else None


def _no_alert(tests: pl.DataFrame) -> str:
    if tests.is_empty():
        return "no article of the years compared carries it"
    unclear = tests.filter(pl.col("status") != "stable")
    if unclear.is_empty():
        return "it is stable: every test rules out a large change"
    return f"it has too few articles to tell in {len(unclear)} of {len(tests)} tests, so a change is not ruled out"
