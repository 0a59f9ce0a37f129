"""The `weak backtest` stage: hide descriptors that are in use, label weakly, and compare with NLM's indexing."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.weak.candidates import rows_by_target, shuffled_articles
from meshdb.stages.weak.corpus import StoredCorpus
from meshdb.stages.weak.period import Period, usable_snapshots
from meshdb.stages.weak.runs import BACKTEST, Run, inputs_of, store_counts
from meshdb.stages.weak.targets import Vocabulary, requested_uis
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak import labelling
from meshdb.weak.evaluation import confusion
from meshdb.weak.methods import METHODS, methods_named
from meshdb.weak.options import BacktestOptions

log = logging.getLogger(__name__)

FEWEST_OF_EACH = 10
NO_ENCODER = "no encoder"
_DESCRIPTORS_PER_SCAN = 400


class Backtest:
    """The sampled articles. The methods get `targets`, `candidates` and `corpus`; `truths` is kept from them."""

    def __init__(self, index: SentenceIndex, options: BacktestOptions, embeds: bool, workspace: Path) -> None:
        with index.warehouse.read() as session:
            snapshot = usable_snapshots(session, options.snapshot)[0][0]
            self.period = Period(snapshot, snapshot)
            self.inputs = inputs_of(session, self.period)
            self.requested = requested_uis(session, options.descriptor)
            pairs = _sample(session, snapshot, options, self.requested)
            vocabulary = Vocabulary(session)
        self.uis = sorted(pairs["ui"].unique())
        self.has_host = [vocabulary.has_host(ui) for ui in self.uis]
        articles = shuffled_articles(pairs)
        log.info("hiding %d descriptors in %s articles of snapshot %s", len(self.uis), f"{len(articles):,}", snapshot)
        self.targets = vocabulary.targets(self.uis, index if embeds else None)
        self.candidates = rows_by_target(pairs, articles, self.uis)
        carriers = rows_by_target(pairs.filter("carries"), articles, self.uis)
        self.truths = list(map(np.isin, self.candidates, carriers))
        self.corpus = StoredCorpus(index, articles.to_arrow(), workspace)


def _sample(session: Session, snapshot: str, options: BacktestOptions, requested: list[str]) -> pl.DataFrame:
    values = {"snapshot": snapshot, "articles": options.articles, "since": options.since, "fewest": FEWEST_OF_EACH}
    if requested:
        pairs = session.frame(stage_sql("backtest_articles"), values | {"uis": requested, "fewest": 0})
        if missing := set(requested) - set(pairs.filter("carries")["ui"]):
            name = session.value("SELECT descriptor FROM newest_names WHERE ui = ?", [min(missing)])
            raise InputError(
                f"{name} cannot be backtested: it needs a host or a tree parent, and sampled articles of snapshot "
                f"{snapshot} that carry it; if it is rare, raise --articles"
            )
        return pairs
    order = session.column(stage_sql("backtest_descriptors"), values)
    scans: list[pl.DataFrame] = []
    usable: list[str] = []
    for start in range(0, len(order), _DESCRIPTORS_PER_SCAN):
        uis = order[start : start + _DESCRIPTORS_PER_SCAN]
        scans.append(session.frame(stage_sql("backtest_articles"), values | {"uis": uis}))
        usable += sorted(scans[-1]["ui"].unique(), key=uis.index)
        if len(usable) >= options.top:
            break
    if not usable:
        raise WarehouseError(
            f"snapshot {snapshot} has no descriptor introduced since {options.since} with {FEWEST_OF_EACH} articles "
            f"that carry it and {FEWEST_OF_EACH} that carry only a host; load more articles, or name a --descriptor"
        )
    return pl.concat(scans).filter(pl.col("ui").is_in(usable[: options.top]))


def backtest(warehouse: Warehouse, methods: Sequence[str], encoder: str, options: BacktestOptions) -> list[str]:
    """Returns each method's run by name."""
    names, subjects = methods_named(methods), []
    embeds = any(METHODS[name].rule.embeds for name in names)
    index = SentenceIndex(warehouse, encoder)
    with warehouse.read() as session:
        usable_snapshots(session, options.snapshot)
    with warehouse.workspace("weak") as workspace:
        test = Backtest(index, options, embeds, workspace)
        table = pl.DataFrame({"position": range(len(test.uis)), "ui": test.uis, "has_host": test.has_host})
        typed = vars(options) | {"snapshot": test.period.snapshot, "descriptor": test.requested, "encoder": encoder}
        for name in names:
            labels = labelling.label(METHODS[name], test.targets, test.candidates, test.corpus)
            counts = pl.DataFrame(
                [confusion(truth, found.kept) for truth, found in zip(test.truths, labels, strict=True)]
            )
            run = Run(
                BACKTEST,
                name,
                encoder if embeds else NO_ENCODER,
                None,
                test.period,
                test.requested,
                typed | {"method": name},
            )
            with warehouse.write() as session:
                subjects.append(subject := run.subject(session))
                run.store(session, subject, test.inputs, table, labels)
                store_counts(session, subject, counts.with_columns(ui=table["ui"], evaluation=pl.lit("backtest")))
    return subjects
