"""Running everything on the synthetic corpus, and setting what was found beside what was planted."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from threadpoolctl import threadpool_limits

from meshdb.demo.corpus import NEW_RELEASE, Corpus, Plant
from meshdb.demo.encoder import write_tiny_bert
from meshdb.errors import InputError

if TYPE_CHECKING:
    from meshdb.api.database import MeshDB

log = logging.getLogger(__name__)
_INPUT = "synthetic-input"


@dataclass(frozen=True)
class DemoResult:
    drift: pl.DataFrame  # a row per planted change
    false_alarms: list[str]  # descriptors that an alert blames, and nothing was planted in
    weak_labels: pl.DataFrame  # a row per planted new descriptor
    report: Path


def run_demo(db: MeshDB) -> DemoResult:
    folder = db.warehouse.folder
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _INPUT).is_dir():
        raise InputError(f"{folder} holds files that are not the demo's; give the demo an empty folder with --into")
    corpus = Corpus()
    log.info("writing %s synthetic articles and their vocabulary to %s", f"{len(corpus.articles):,}", folder / _INPUT)
    db.load(corpus.write(folder / _INPUT))
    encoder = write_tiny_bert(folder / _INPUT / "tiny-bert", corpus.words(), corpus.seed)
    # A model this small gains nothing from threads, and on a busy machine they spend their time waiting for each other.
    with threadpool_limits(1):
        db.train(encoder=encoder, epochs=20, learning_rate=3e-3, batch_size=32)
    db.predict("tiny-bert")
    findings = db.drift()
    db.weak_label(encoder=encoder, old=NEW_RELEASE, new=NEW_RELEASE + 1)
    db.weak_backtest(["hosts", "combined"], encoder=encoder, since=NEW_RELEASE)
    blamed = findings.alerts.filter(pl.col("cause") != "echo")
    planted = {plant.descriptor for plant in corpus.plants if plant.is_drift} | corpus.hosts.keys()
    return DemoResult(
        pl.DataFrame(
            [_found(plant, blamed, findings.cooccurrence_drift, findings.f1_outliers) for plant in corpus.plants]
        ),
        sorted(set(blamed["descriptor"]) - planted),
        pl.DataFrame([_recovered(db, corpus, new) for new in corpus.hosts]),
        db.report(folder / "report.html"),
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


def _recovered(db: MeshDB, corpus: Corpus, new: str) -> dict[str, object]:
    planted = corpus.unlabelled_articles(new)
    labelled = set(db.sql("SELECT pmid FROM weak_labels WHERE descriptor = ?", [new])["pmid"])
    return {
        "descriptor": new,
        "planted": len(planted),
        "model_labelled": len(labelled),
        "right": len(planted & labelled),
    }
