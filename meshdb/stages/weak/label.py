"""The `weak label` stage: find the new descriptors' candidates, label them, and train a classifier on them."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from meshdb.stages import registry
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.leftovers import delete_leftovers
from meshdb.stages.weak.candidates import host_candidates, rows_by_target, shuffled_articles, widen
from meshdb.stages.weak.corpus import StoredCorpus
from meshdb.stages.weak.period import choose_period
from meshdb.stages.weak.runs import LABEL, Run, inputs_of
from meshdb.stages.weak.targets import Vocabulary, new_targets, requested_uis
from meshdb.warehouse import Warehouse
from meshdb.weak import labelling
from meshdb.weak.classifier import WeakClassifier
from meshdb.weak.inputs import Target
from meshdb.weak.labelling import Labels
from meshdb.weak.learners import DECISION
from meshdb.weak.methods import METHODS, methods_named
from meshdb.weak.options import Selection

log = logging.getLogger(__name__)


def label(warehouse: Warehouse, methods: Sequence[str], encoder: str, selection: Selection) -> list[str]:
    """Returns each method's run by name. One that is current is kept, with its classifier's predictions."""
    names = methods_named(methods)
    with warehouse.read() as session:
        period = choose_period(session, selection.old, selection.new, selection.snapshot)
        requested = requested_uis(session, selection.descriptor)
        targets = new_targets(session, period, requested, selection.top, selection.min_articles)
    index = SentenceIndex(warehouse, encoder)
    single = period.snapshot if period.snapshot == period.test_snapshot else None
    options = vars(selection) | {"old": period.old_year, "new": period.new_year, "snapshot": single}
    runs = [
        Run(
            *(LABEL, name, encoder, index.identity if METHODS[name].embeds else None, period, requested),
            options | {"descriptor": requested, "method": name, "encoder": encoder},
        )
        for name in names
    ]
    with warehouse.workspace("weak") as workspace:
        with warehouse.read() as session:
            due = [run for run in runs if not run.is_current(session)]
        if due:
            _Job(index, due, targets).run(workspace)
    delete_leftovers(warehouse)
    with warehouse.read() as session:
        return [run.subject(session) for run in runs]


class _Job:
    """Runs of several methods over the same descriptors."""

    def __init__(self, index: SentenceIndex, runs: Sequence[Run], targets: pl.DataFrame) -> None:
        self._warehouse, self._index, self._runs = index.warehouse, index, runs
        self._uis, period = targets["ui"].to_list(), runs[0].period
        widens = any(METHODS[run.method].covers_hostless for run in runs)
        with self._warehouse.read() as session:
            self._inputs, vocabulary = inputs_of(session, period), Vocabulary(session)
            pairs = host_candidates(session, targets, period.snapshot, parents=widens)
        self._table = targets.with_columns(has_host=pl.Series([vocabulary.has_host(ui) for ui in self._uis]))
        hosted = self._table["has_host"]
        which = "asked for" if runs[0].requested else period
        log.info("descriptors %s: %s, of which %s with a host", which, f"{len(targets):,}", f"{hosted.sum():,}")
        self._targets = vocabulary.targets(self._uis, index if any(run.identity for run in runs) else None)
        if widens and not hosted.all():
            hostless = {ui: each for ui, each, has in zip(self._uis, self._targets, hosted, strict=True) if not has}
            pairs = widen(pairs, index, targets, hostless, period.snapshot)
        self._articles = shuffled_articles(pairs)
        self._candidates = rows_by_target(pairs, self._articles, self._uis)

    def run(self, workspace: Path) -> None:
        corpus = StoredCorpus(self._index, self._articles.to_arrow(), workspace)
        for run in self._runs:
            method = METHODS[run.method]
            covered = np.flatnonzero(self._table["has_host"].to_numpy() | method.covers_hostless)
            targets = [self._targets[position] for position in covered]
            found = labelling.label(method, targets, [self._candidates[position] for position in covered], corpus)
            by_position = dict(zip(covered.tolist(), found, strict=True))
            labels = [by_position.get(position, labelling.NO_HOST) for position in range(len(self._uis))]
            model = self._train(run, targets, found, corpus, workspace / "model")
            scores = self._scores(labels, corpus, method.rule.embeds)
            self._store(run, labels, scores, covered.tolist(), model, workspace / "model")
            log.info("%s: %s labels", run.method, f"{sum(each.kept.sum() for each in found):,}")

    def _train(
        self, run: Run, targets: Sequence[Target], labels: Sequence[Labels], corpus: StoredCorpus, folder: Path
    ) -> str | None:
        """Returns the saved classifier's digest, or None without any candidate."""
        if not any(len(found.rows) for found in labels):
            return None
        arrays = labelling.train(METHODS[run.method], targets, labels, corpus)
        return WeakClassifier(run.method, run.encoder, run.identity, targets, arrays).save(folder)

    def _scores(self, labels: Sequence[Labels], corpus: StoredCorpus, with_vectors: bool) -> pl.DataFrame:
        frames = []
        for ui, found in zip(self._uis, labels, strict=True):
            evidence = np.full(len(found.rows), None, object)
            for places in labelling.blocks(np.flatnonzero(found.kept)):
                articles = corpus.read(found.rows[places], with_vectors)
                evidence[places] = [a.sentences[n] for a, n in zip(articles, found.evidence[places], strict=True)]
            columns = {"score": pl.Series(found.scores), "evidence": pl.Series(evidence.tolist(), dtype=pl.String)}
            frames.append(self._articles[found.rows].with_columns(ui=pl.lit(ui), **columns))
        return pl.concat(frames)

    def _store(
        self,
        run: Run,
        labels: Sequence[Labels],
        scores: pl.DataFrame,
        covered: Sequence[int],
        digest: str | None,
        folder: Path,
    ) -> None:
        with self._warehouse.write() as session:
            subject = run.subject(session)
            session.register("scores", scores)
            session.run("drop_model", model=subject)
            if digest:
                through = session.value("SELECT max(year) FROM scores")
                model = registry.Model(
                    subject, registry.WEAK, digest, run.encoder, through, DECISION, scores_all=True, folder=digest
                )
                outputs = [(None, self._uis[position]) for position in covered]
                model_id = registry.store_model(session, model, outputs, run.period.new_year)
                session.run("add_weak_training", model_id=model_id)
                registry.place_model_files(self._warehouse, folder, model)
            run.store(session, subject, self._inputs, self._table, labels)
            session.execute(
                "INSERT INTO scored_candidates SELECT ?, ui, pmid, year, score, evidence FROM scores ORDER BY ui, pmid",
                [subject],
            )
