"""What the pipeline found in the synthetic corpus, beside what was planted."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from meshdb.demo.corpus import Corpus, Plant
from meshdb.stages.drift.report import DriftReport


@dataclass(frozen=True)
class DemoResult:
    drift: pl.DataFrame  # a row per planted change
    false_alarms: list[str]  # descriptors that an alert blames, and nothing was planted in
    weak_labels: pl.DataFrame  # a row per planted new descriptor
    report: Path


def compare(corpus: Corpus, found: DriftReport, weak_labels: pl.DataFrame, report: Path) -> DemoResult:
    blamed = found.alerts.filter(pl.col("cause") != "echo")
    planted = {plant.descriptor for plant in corpus.plants if plant.is_drift} | corpus.hosts.keys()
    return DemoResult(
        pl.DataFrame([_found(plant, blamed, found.cooccurrence_drift, found.f1_outliers) for plant in corpus.plants]),
        sorted(set(blamed["descriptor"]) - planted),
        pl.DataFrame([_recovered(weak_labels, corpus, new) for new in corpus.hosts]),
        report,
    )


def _found(plant: Plant, alerts: pl.DataFrame, neighbors: pl.DataFrame, outliers: pl.DataFrame) -> dict[str, object]:
    def own(frame: pl.DataFrame) -> pl.DataFrame:
        return frame.filter(descriptor=plant.descriptor, year_from=plant.year - 1, year_to=plant.year)

    return {
        "descriptor": plant.descriptor,
        "year": plant.year,
        "planted": plant.change,
        "alerts": ", ".join(own(alerts)["signal"].unique().sort()) or None,
        "cause": ", ".join(own(alerts)["cause"].unique().sort()) or None,
        "new_neighbors": own(neighbors)["new_neighbors"].first(),
        "f1_outlier": own(outliers)["change"].first(),
    }


def _recovered(weak_labels: pl.DataFrame, corpus: Corpus, new: str) -> dict[str, object]:
    planted = corpus.unlabelled_articles(new)
    labelled = set(weak_labels.filter(descriptor=new)["pmid"])
    return {
        "descriptor": new,
        "planted": len(planted),
        "model_labelled": len(labelled),
        "right": len(planted & labelled),
    }
