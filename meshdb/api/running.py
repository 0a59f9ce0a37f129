"""The whole study in one call."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meshdb.api.drifting import DriftVerbs
from meshdb.api.loading import Files, LoadVerbs
from meshdb.api.modelling import ModelVerbs
from meshdb.api.publishing import PublishVerbs
from meshdb.stages.status import year_notes
from meshdb.years import YearsLike

if TYPE_CHECKING:
    from meshdb.stages.drift.report import DriftReport

log = logging.getLogger(__name__)


class RunVerbs(LoadVerbs, ModelVerbs, DriftVerbs, PublishVerbs):
    def run(
        self,
        *files: Files,
        mesh_year: int | None = None,
        years: YearsLike | None = None,
        snapshot: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        classifier: str | None = None,
        encoder: str | Path | None = None,
        year: int | None = None,
        epochs: int | None = None,
        name: str | None = None,
        sample: int | None = None,
        output: str | Path | None = None,
        on_step: Callable[[str, Any], object] = lambda step, result: None,
    ) -> DriftReport:
        """Load, train, predict, find drift and write the report, skipping what is current.

        The classifier is `bert` with a GPU or an `encoder`, and else `linear`. The report goes to `output`, or into
        the warehouse. `on_step` is given the name and result of each step as it ends: "load", "cooccurrence",
        "predict", "drift" and "report".
        """
        from meshdb.stages.published import published_tables

        if classifier is not None:
            self._train_options(classifier, encoder, epochs)  # a mistake should not wait until after hours of loading
        loaded = self.load(
            *files, mesh_year=mesh_year, years=years, snapshot=snapshot, encoding=encoding, columns=columns
        )
        on_step("load", loaded)
        with self.warehouse.read() as session:
            for note in year_notes(session):
                log.warning("%s", note)
        tables = published_tables(self.warehouse)
        on_step("cooccurrence", tables)
        if not tables.cooccurrence_cause:
            trained = self.train(
                classifier or _affordable_classifier(encoder),
                encoder=encoder,
                year=year,
                epochs=epochs,
                name=name,
                sample=sample,
                keep_unless_stale=True,
            )
            on_step("predict", self.predict(trained["model"].item()))
        findings = self.drift()
        on_step("drift", findings)
        on_step("report", self.report(output or self.warehouse.folder / "report.html"))
        return findings


def _affordable_classifier(encoder: str | Path | None) -> str:
    from meshdb.models.devices import best_device

    if encoder is not None or best_device().type != "cpu":
        return "bert"
    log.info("there is no GPU, so the classifier is linear; --classifier bert fine-tunes BERT all the same")
    return "linear"
