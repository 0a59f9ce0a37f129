"""Weak labels for new descriptors, and their evaluations."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.stages.embed.encoders import encoder_name
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak.options import BACKTEST_METHODS, DEFAULT_METHOD, BacktestOptions, Selection

if TYPE_CHECKING:
    import polars as pl

Names = str | Sequence[str]


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


class WeakVerbs(Verbs):
    def weak_label(
        self,
        method: Names = DEFAULT_METHOD,
        *,
        encoder: str | Path | None = None,
        old: int | None = None,
        new: int | None = None,
        snapshot: str | None = None,
        top: int | None = None,
        min_articles: int | None = None,
        descriptor: Names = (),
    ) -> pl.DataFrame:
        """Label the older articles that should carry the descriptors new between two MeSH years, or the named ones.

        Returns the rows of `weak_thresholds`, one for each method and descriptor. The labels are in `weak_labels`.
        `top` and `min_articles` choose by the number of later articles that carry a descriptor.
        """
        from meshdb.stages.weak.label import label

        selection = Selection(old, new, snapshot, top, min_articles, _listed(descriptor))
        subjects = label(self.warehouse, _listed(method), encoder_name(encoder), selection)
        return self._frame(stage_sql("weak_run_thresholds"), {"subjects": subjects})

    def weak_evaluate(
        self, method: Names = (), *, encoder: str | Path | None = None, sample: int | None = None
    ) -> pl.DataFrame:
        """Judge the weak classifiers on later articles, under both protocols. Returns rows of `weak_summary`.

        Named methods, or "all", are first labelled like the latest labelling where they have not been.
        `sample` limits the protocol `all_articles` to that many test articles.
        """
        from meshdb.stages.weak.evaluate import evaluate

        chosen = None if encoder is None else encoder_name(encoder)
        return self._summary(evaluate(self.warehouse, _listed(method), chosen, sample))

    def weak_backtest(
        self,
        method: Names = BACKTEST_METHODS,
        *,
        encoder: str | Path | None = None,
        snapshot: str | None = None,
        since: int = BacktestOptions.since,
        top: int = BacktestOptions.top,
        articles: int = BacktestOptions.articles,
        descriptor: Names = (),
    ) -> pl.DataFrame:
        """Hide descriptors that are in use, label weakly, and compare with NLM's indexing.

        Takes up to `top` descriptors introduced `since` a year, or the named ones, with up to `articles` each.
        Returns rows like those of `weak_summary`; each descriptor's own counts are in `weak_scores`.
        """
        from meshdb.stages.weak.backtest import backtest

        options = BacktestOptions(snapshot, since, top, articles, _listed(descriptor))
        return self._summary(backtest(self.warehouse, _listed(method), encoder_name(encoder), options))

    def _summary(self, subjects: list[str]) -> pl.DataFrame:
        return self._frame("FROM weak_summary WHERE list_contains(?, run)", [subjects])
