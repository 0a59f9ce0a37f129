"""Each chart with its data."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from meshdb.errors import InputError, WarehouseError
from meshdb.files import replacing
from meshdb.publish.figures import Figure, figure
from meshdb.publish.neighbors import top_neighbors
from meshdb.stages.lookup import find_descriptor
from meshdb.stages.prerequisites import cause_of_empty_query
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import stage_sql

_FORMATS = ("png", "svg", "pdf")
_YEARS = "format('{}\u2013{:02}', year_from, year_to % 100) AS years"


@dataclass(frozen=True)
class Chart:
    title: str
    query: str

    @property
    def is_of_descriptor(self) -> bool:
        return "$descriptor" in self.query


CHARTS = {
    "distribution": Chart(
        "New neighbours from one year to the next",
        f"WITH counted AS MATERIALIZED (FROM cooccurrence_distribution) SELECT {_YEARS}, new_neighbors, "
        "coalesce(descriptors, 0) AS descriptors, coalesce(share, 0) AS share "
        "FROM year_pairs CROSS JOIN (SELECT unnest(range(max(new_neighbors) + 1)) AS new_neighbors FROM counted) "
        "LEFT JOIN counted USING (year_from, year_to, new_neighbors) ORDER BY ALL",
    ),
    "alerts": Chart(
        "Descriptors that changed, by year and likely cause",
        "SELECT year_to AS year, cause, count(DISTINCT descriptor) AS descriptors FROM drift_alerts "
        "WHERE signal <> 'f1' AND cause <> 'echo' GROUP BY ALL ORDER BY ALL",
    ),
    "f1-trend": Chart("Mean change in F1", f"SELECT model, {_YEARS}, mean_change FROM f1_trend"),
    "backtest": Chart(
        "Weak labels against NLM's own indexing",
        "SELECT CASE WHEN count(*) OVER (PARTITION BY method) > 1 THEN run ELSE method END AS run, descriptors, "
        "macro_f1, greatest(0, macro_f1 - coalesce(margin, 0)) AS low, "
        "least(1, macro_f1 + coalesce(margin, 0)) AS high "
        "FROM weak_summary WHERE evaluation = 'backtest' AND subset = 'all' ORDER BY macro_f1 DESC, run",
    ),
    "usage": Chart(
        "usage",
        "SELECT year, coalesce(own, 0) AS articles, coalesce(own, 0) / years.articles AS share "
        f"FROM ({stage_sql('charted_years')}) AS years LEFT JOIN "
        "(SELECT year, articles AS own FROM descriptor_usage WHERE descriptor = $descriptor) USING (year) "
        "ORDER BY year",
    ),
    "f1": Chart(
        "F1", "SELECT model, year, f1, f1_low AS low, f1_high AS high FROM f1_intervals WHERE descriptor = $descriptor"
    ),
    "neighbors": Chart(
        "closest neighbours, as a share of its articles", "FROM descriptor_counts WHERE descriptor = $descriptor"
    ),
}


def draw(session: Session, name: str, descriptor: str | None) -> Figure:
    if name not in CHARTS:
        raise InputError(f"there is no chart {name!r}; choose from {', '.join(CHARTS)}")
    chart = CHARTS[name]
    if chart.is_of_descriptor != (descriptor is not None):
        raise InputError(f"the chart {name} {'needs a' if chart.is_of_descriptor else 'takes no'} descriptor")
    found = None if descriptor is None else find_descriptor(session, descriptor).name
    data = session.frame(chart.query, {"descriptor": found})
    if name == "neighbors" and not data.is_empty():
        data = top_neighbors(session, found)
    if data.is_empty():
        cause = cause_of_empty_query(session, chart.query) or f"the warehouse has none for {found or 'the study'}"
        raise WarehouseError(f"the chart {name} has no data: {cause}")
    title = pl.select(_inert(pl.lit(f"{found}: {chart.title}" if found else chart.title))).item()
    return figure(name, data.with_columns(_inert(pl.col(pl.String)))).properties(title=title)


def _inert(text: pl.Expr) -> pl.Expr:
    """Altair writes a chart into a notebook's script unescaped. A zero-width space keeps a name from ending it."""
    return text.str.replace_all("<([/!])", "<\u200b${1}")


def save(chart: Figure, path: Path) -> None:
    format = path.suffix.lower().removeprefix(".")
    if format not in _FORMATS:
        raise InputError(f"{path} must end in .png, .svg or .pdf")
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        chart.save(temporary, format=format, **({"ppi": 300} if format == "png" else {}))  # type: ignore[arg-type]
