"""The `weak evaluate` stage: judge weak classifiers on later articles, which NLM indexed with the new descriptors."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow.compute as pc
import pyarrow.parquet as pq

from meshdb.errors import InputError, WarehouseError
from meshdb.progress import progress_bar
from meshdb.stages import registry
from meshdb.stages.weak.label import label
from meshdb.stages.weak.predict import stored_text_scorer
from meshdb.stages.weak.runs import LABEL, store_counts
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak.classifier import WeakClassifier
from meshdb.weak.evaluation import Tally
from meshdb.weak.learners import DECISION
from meshdb.weak.options import Selection
from meshdb.weak.threshold import Outcome

log = logging.getLogger(__name__)

_BATCH_ARTICLES = 4_000


def evaluate(warehouse: Warehouse, methods: Sequence[str], encoder: str | None, sample: int | None) -> list[str]:
    """Judge every current labelling; or these methods, labelling first where they lack the latest one's settings."""
    if sample is not None and sample < 1:
        raise InputError("--sample must be 1 or more")
    current = (
        "SELECT weak_runs.*, options FROM weak_runs JOIN weak_inputs USING (stage, subject) "
        "JOIN runs USING (stage, subject, inputs) WHERE stage = ? AND encoder = coalesce(?, encoder) ORDER BY serial"
    )
    with warehouse.read() as session:
        runs = session.records(current, [LABEL, encoder])
    if not runs:
        which = f" by {encoder}" if encoder else ""
        raise WarehouseError(f"there are no current weak labels{which} to evaluate; run `meshdb weak label`")
    if methods:
        options = json.loads(runs[-1]["options"])
        del options["method"]
        subjects = label(warehouse, methods, options.pop("encoder"), Selection(**options))
        with warehouse.read() as session:
            runs = [run for run in session.records(current, [LABEL, encoder]) if run["subject"] in subjects]
    with warehouse.workspace("weak") as workspace:
        judged = [run["subject"] for run in runs if _judge(warehouse, run, sample, workspace / "test.parquet")]
    if not judged:
        raise WarehouseError(
            "no later article carries these descriptors, so there is nothing to judge by; "
            "load a later snapshot, or run `meshdb weak backtest`"
        )
    return judged


def _judge(warehouse: Warehouse, run: dict[str, Any], sample: int | None, source: Path) -> bool:
    subject = run["subject"]
    with warehouse.read() as session:
        targets = session.frame("FROM weak_targets WHERE subject = ? ORDER BY position", [subject])
        session.register("targets", targets)
        session.run("weak_test_articles", snapshot=run["snapshot"], test_snapshot=run["test_snapshot"])
        if not session.value("SELECT count(*) FROM test_articles WHERE len(positions) > 0"):
            log.warning("%s: no later article carries its descriptors", subject)
            return False
        total = session.copy_to_parquet(stage_sql("weak_test_texts"), source, {"subject": subject, "sample": sample})
        model = next((each for each in registry.stored_models(session).values() if each.model == subject), None)
    covered = (targets["outcome"] != Outcome.NO_HOST.value).to_numpy()
    score = model and stored_text_scorer(warehouse, WeakClassifier.load(model.path_in(warehouse)), source)
    divides = targets["divide"].fill_null(0).to_numpy()
    tally = Tally(targets["has_host"].to_numpy())
    with pq.ParquetFile(source) as file, progress_bar(f"Judging {run['method']}", total, " articles") as bar:
        for batch in file.iter_batches(_BATCH_ARTICLES):
            truth, predicted = np.zeros((2, len(batch), len(targets)), bool)
            carried = batch["positions"]
            truth[pc.list_parent_indices(carried).to_numpy(), carried.flatten().to_numpy()] = True
            if score:
                predicted[:, covered] = score(batch) >= DECISION
            tested = batch["indexed_in"].to_numpy()[:, None] >= divides
            tally.add(truth, predicted, tested, batch["drawn"].to_numpy(zero_copy_only=False))
            bar.update(len(batch))
    counts = [
        pl.DataFrame(columns).with_columns(ui=targets["ui"], evaluation=pl.lit(name)).filter(covered)
        for name, columns in tally.counts.items()
    ]
    with warehouse.write() as session:
        store_counts(session, subject, pl.concat(counts))
    return True
