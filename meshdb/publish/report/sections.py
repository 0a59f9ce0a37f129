"""The findings and the tables of the report, as values for its template."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import polars as pl

from meshdb.publish.charts import CHARTS
from meshdb.publish.figures import figure
from meshdb.stages.prerequisites import cause_of_empty, cause_of_empty_query
from meshdb.warehouse import Session

_MOST_ROWS = 1000
_MOST_FINDINGS = 3
_YEARS = "format('{}\u2013{}', year_from, year_to) AS \"Years\""
_CHANGE = "format('{:+.0f}%', 100 * change) AS \"F1 change\""

# Each column's name is its heading.
_TABLES = {
    "sizes": """
        SELECT year::VARCHAR AS "Year", snapshot AS "Snapshot", descriptors AS "Descriptors", articles AS "Articles",
            articles_frequent AS "With a frequent descriptor", articles_study AS "With a study descriptor"
        FROM year_sizes""",
    "f1_outliers": f"""
        SELECT {_YEARS}, descriptor AS "Descriptor", {_CHANGE}, new_neighbors AS "New neighbours", model AS "Model"
        FROM f1_outliers ORDER BY model, year_from, rank""",
    "neighbor_outliers": f"""
        SELECT {_YEARS}, descriptor AS "Descriptor", drift.new_neighbors AS "New neighbours",
            string_agg(format('{{:+.0f}}% ({{}})', 100 * change, model), '; ' ORDER BY model) AS "F1 change",
            array_to_string(entered, '; ') AS "Which"
        FROM cooccurrence_drift AS drift LEFT JOIN f1_deltas USING (year_from, year_to, descriptor)
        WHERE is_outlier
        GROUP BY year_from, year_to, descriptor, drift.new_neighbors, entered
        ORDER BY year_from, drift.new_neighbors DESC, descriptor""",
    "weak_labels": """
        SELECT descriptor AS "Descriptor", labels AS "Labelled", candidates AS "Candidates", outcome AS "Outcome",
            method AS "Method", format('{}\u2013{}', old_year, new_year) AS "MeSH years"
        FROM weak_thresholds ORDER BY labels DESC, descriptor, method, encoder, old_year, new_year""",
    "weak_scores": """
        SELECT CASE evaluation WHEN 'paper' THEN 'later articles with a new descriptor'
                WHEN 'all_articles' THEN 'all later articles' ELSE evaluation END AS "Judged on",
            method AS "Method", nullif(parse_filename(encoder), '') AS "Encoder", descriptors AS "Descriptors",
            macro_f1 AS "Macro-F1", "precision" AS "Precision", recall AS "Recall"
        FROM weak_summary WHERE subset = 'all' ORDER BY evaluation <> 'backtest', evaluation, macro_f1 DESC, run""",
    "models": """
        SELECT model AS "Model", classifier AS "Classifier", parse_filename(encoder) AS "Encoder",
            trained_through::VARCHAR AS "Trained through", training_articles AS "Training articles",
            labels AS "Labels", threshold AS "Threshold"
        FROM models""",
    "files": """SELECT file AS "File", format AS "Format", mesh_year::VARCHAR AS "MeSH year", records AS "Records"
        FROM files""",
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    total: int
    cause: str | None  # why it is empty, with the command that would fill it


def tables(session: Session) -> dict[str, Table]:
    made = {}
    for name, query in _TABLES.items():
        rows = session.rows(query)
        columns = session.columns
        cause = None if rows else cause_of_empty_query(session, query.partition("LEFT JOIN")[0])
        made[name] = Table(columns, rows[:_MOST_ROWS], len(rows), cause)
    return made


def read_alerts(session: Session) -> pl.DataFrame:
    """`rank` keeps the view's order, which puts the most telling first."""
    alerts = session.frame(
        "SELECT descriptor, year_from, year_to, signal, model, description, cause, evidence, shape FROM drift_alerts"
    )
    return alerts.with_row_index("rank")


def findings(session: Session, alerts: pl.DataFrame) -> dict[str, Any]:
    """Each descriptor that changed counts once, under its most telling alert."""

    def leading(frame: pl.DataFrame) -> dict[str, Any]:
        return {"count": len(frame), "alerts": frame.head(_MOST_FINDINGS).to_dicts()}

    of_headings = alerts.filter(pl.col("signal") != "f1")
    changed = of_headings.filter(pl.col("cause") != "echo").unique("descriptor", keep="first", maintain_order=True)
    of_models = alerts.filter(signal="f1").unique("descriptor", keep="first", maintain_order=True)
    [(used, tested, method)] = session.rows(
        "SELECT count(DISTINCT descriptor), count(DISTINCT descriptor) FILTER (status <> 'too few to tell'), "
        "any_value(indexing_method) FROM drift_tests WHERE signal <> 'f1'"
    )
    return {
        "missing": cause_of_empty(session, ["current_alert_runs"]),
        "years": session.rows("SELECT min(year_from), max(year_to) FROM drift_tests")[0],
        "indexing_method": method,
        "used": used,
        "tested": tested,
        "changed": len(changed),
        "echoes": of_headings["descriptor"].n_unique() - len(changed),
        "by_cause": {cause: leading(own) for (cause,), own in changed.partition_by("cause", as_dict=True).items()},
        "of_models": leading(of_models),
        "year_facts": session.records("SELECT year, description FROM year_facts"),
        "possible_renames": session.value("SELECT count(*) FROM possible_renames"),
    }


def chart_specs(session: Session) -> dict[str, dict[str, Any]]:
    """Vega-Lite, for each chart that has data. The page gives a descriptor's charts their `rows` when it is opened."""
    specs = {}
    for name, chart in CHARTS.items():
        data = alt.NamedData("rows") if chart.is_of_descriptor else session.frame(chart.query)
        if not isinstance(data, pl.DataFrame) or not data.is_empty():
            specs[name] = figure(name, data).to_dict(validate=False)
    return specs
