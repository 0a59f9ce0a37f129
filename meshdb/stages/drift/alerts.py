"""The significance stage: test every descriptor, and store the findings with their causes."""

import json
import logging
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl

from meshdb.drift.f1 import Confusion
from meshdb.drift.history import IS_ALERT, Span, f1_drift, heading_drift
from meshdb.errors import InputError
from meshdb.stages.drift.evidence import with_causes
from meshdb.stages.drift.subsets import OF_METHOD, Subsets
from meshdb.stages.prerequisites import require
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    """What to compare: two named years or else every pair of study years, and all articles or one method's."""

    year_from: int | None = None
    year_to: int | None = None
    indexing_method: str | None = None

    def __post_init__(self) -> None:
        if (self.year_from is None) != (self.year_to is None):
            raise InputError("--from and --to go together, as in --from 2014 --to 2018")
        if self.span and self.span[0] >= self.span[1]:
            raise InputError(f"--from must be an earlier year than --to, and {self.year_from} is not")

    @property
    def span(self) -> Span | None:
        return None if self.year_from is None or self.year_to is None else (self.year_from, self.year_to)


def find_alerts(warehouse: Warehouse, comparison: Comparison) -> None:
    """Fill drift_alerts, keeping what is current and was made for the same comparison."""
    with warehouse.read() as session:
        require(session, "year_pairs")
        comparison = Comparison(comparison.year_from, comparison.year_to, _known_method(session, comparison))
        options = asdict(comparison)
        due = [
            (stage, subject, inputs)
            for stage, subject, inputs, made_with in session.rows(
                "SELECT stage, subject, inputs, options FROM alert_inputs "
                "LEFT JOIN runs USING (stage, subject, inputs) ORDER BY stage, subject"
            )
            if made_with is None or json.loads(made_with) != options
        ]
        if not due:
            return
        sizes = _year_sizes(session, comparison)
        rate = session.value("SELECT false_discovery_rate FROM settings")
        subsets = Subsets(warehouse, session, comparison.indexing_method)
    models = [None if stage == "alerts" else subject for stage, subject, _ in due]
    found = [
        _f1_findings(subsets, model, rate, comparison) if model else _heading_findings(subsets, sizes, rate, comparison)
        for model in models
    ]
    with warehouse.write() as session:
        for (stage, subject, inputs), model, (findings, context) in zip(due, models, found, strict=True):
            session.execute("DELETE FROM drift_findings WHERE model IS NOT DISTINCT FROM ?", [model])
            if findings is not None:
                session.register("found", subsets.named(findings))
                session.execute(
                    "INSERT INTO drift_findings BY NAME SELECT *, $model AS model, $method AS indexing_method "
                    "FROM found ORDER BY status, descriptor",
                    {"model": model, "method": comparison.indexing_method},
                )
            session.register("context", context)
            session.run("store_thesaurus_events" if model is None else "store_tested_f1", model=model)
            session.record_run(stage, subject, inputs, options)


def _known_method(session: Session, comparison: Comparison) -> str | None:
    """The indexing method as the warehouse spells it."""
    if comparison.indexing_method is None:
        return None
    known = session.column("SELECT DISTINCT indexing_method FROM year_records WHERE indexing_method IS NOT NULL")
    if not known:
        raise InputError("no article states its indexing method; PubMed XML does, BioASQ dumps and exports do not")
    for method in sorted(known):
        if method.lower() == comparison.indexing_method.strip().lower():
            return str(method)
    raise InputError(f"no article was indexed by {comparison.indexing_method!r}; choose {', '.join(sorted(known))}")


def _year_sizes(session: Session, comparison: Comparison) -> dict[int, int]:
    """The articles to compare in each study year and named year that has any."""
    named = list(comparison.span or ())
    sizes = dict(
        session.rows(
            "SELECT year, count(*) FROM year_records SEMI JOIN (FROM year_parts WHERE list_contains($named, year) "
            f"OR year IN (SELECT year FROM study_parts)) USING (part) WHERE {OF_METHOD} GROUP BY year ORDER BY year",
            {"named": named, "method": comparison.indexing_method},
        )
    )
    articles = f"{comparison.indexing_method or 'indexed'} articles"
    for year in named:
        if year not in sizes:
            raise InputError(f"{year} has no {articles}; the view descriptor_usage shows the years that are loaded")
    if len(sizes) < 2:
        raise InputError(f"fewer than two study years have {articles}; choose another --indexing-method, or none")
    return sizes


def _heading_findings(
    subsets: Subsets, sizes: dict[int, int], rate: float, comparison: Comparison
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The context and usage findings, and the changes to the thesaurus that their causes were judged by."""
    found = heading_drift(subsets.headings, list(sizes), rate, comparison.span)
    with subsets.reading() as session:
        events = session.frame(stage_sql("find_thesaurus_events"))
    alerts = with_causes(found.filter(IS_ALERT), subsets, events, max(sizes.values()))
    return pl.concat([alerts, found.filter(~IS_ALERT)], how="diagonal"), events


def _f1_findings(
    subsets: Subsets, model: str, rate: float, comparison: Comparison
) -> tuple[pl.DataFrame | None, pl.DataFrame]:
    """A model's findings, if it has scored the years to compare after its training, and its scores by year."""
    with subsets.reading() as session:
        scores = session.frame(stage_sql("scores_to_test"), {"model": model, "method": comparison.indexing_method})
    years = {}
    for (year,), rows in subsets.numbered(scores.filter("is_after_training"), "descriptor").group_by("year"):
        counts = np.zeros((3, len(subsets.descriptors)))
        counts[:, rows["descriptor"].to_numpy()] = rows.select("tp", "fp", "fn").to_numpy().T
        years[year] = Confusion(rows["articles"][0], *counts)
    if len(years) < 2 or not years.keys() >= set(comparison.span or ()):
        log.info("no f1 alerts for %s: they need two years that it has scored, after its training year", model)
        return None, scores
    return f1_drift(years, rate, comparison.span), scores
