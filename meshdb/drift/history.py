"""Run the signals over a series of years: each year against the one before, and against the first for slow drift."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from meshdb.drift.context import context_tests
from meshdb.drift.counts import Flags, Floats, YearCounts, shared_articles, uses_of
from meshdb.drift.f1 import Confusion, f1_tests
from meshdb.drift.shapes import shapes
from meshdb.drift.significance import CHANGED, TOO_FEW, findings
from meshdb.drift.usage import usage_tests
from meshdb.progress import progress_bar

Year = TypeVar("Year", YearCounts, Confusion)
Signal = Callable[[Year, Year, Flags, float], pl.DataFrame]
Span = tuple[int, int]

IS_ALERT = pl.col("status") == CHANGED


def heading_drift(
    read_year: Callable[[int], csr_array], years: Sequence[int], false_discovery_rate: float, span: Span | None = None
) -> pl.DataFrame:
    """The `context` and `usage` findings for two or more years, or for `span` alone.

    `read_year` gives a year's articles by descriptors. It is called twice a year, and only four years are held.
    """
    signals: dict[str, Signal[YearCounts]] = {"context": context_tests, "usage": usage_tests}
    found = _compare(lambda year: YearCounts.of(read_year(year)), signals, span or years, false_discovery_rate)

    alerts = found.filter(IS_ALERT)
    own, is_context = alerts["descriptor"].to_numpy(), (alerts["signal"] == "context").to_numpy()
    neighbors = alerts["neighbor"].drop_nulls().to_numpy()

    def share(year: int) -> tuple[Floats, Floats]:
        headings = read_year(year)
        count, total = uses_of(headings)[own], np.full(len(own), float(headings.shape[0]))
        total[is_context] = count[is_context]
        count[is_context] = shared_articles(headings, own[is_context], headings, neighbors)
        return count, total

    return _with_shapes(found, years, share)


def f1_drift(scores: Mapping[int, Confusion], false_discovery_rate: float, span: Span | None = None) -> pl.DataFrame:
    """The `f1` findings for one model's two or more years, or for `span` alone."""
    years = sorted(scores)
    found = _compare(scores.__getitem__, {"f1": f1_tests}, span or years, false_discovery_rate)
    own = found.filter(IS_ALERT)["descriptor"].to_numpy()

    def share(year: int) -> tuple[Floats, Floats]:
        return scores[year].tp[own], (scores[year].uses + scores[year].fp)[own]

    return _with_shapes(found, years, share)


def _comparisons(read: Callable[[int], Year], years: Sequence[int]) -> Iterator[tuple[int, int, Year, Year, bool]]:
    """Two years, their counts and whether the comparison is a slow one. The next year is counted meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(read, years[1])
        first = before = read(years[0])
        for place, (earlier, later) in enumerate(pairwise(years), 2):
            after = coming.result()
            if place < len(years):
                coming = pool.submit(read, years[place])
            yield earlier, later, before, after, False
            if earlier != years[0]:
                yield years[0], later, first, after, True
            before = after


def _compare(
    read: Callable[[int], Year], signals: Mapping[str, Signal[Year]], years: Sequence[int], false_discovery_rate: float
) -> pl.DataFrame:
    # A descriptor that has stepped differs from the first year ever after, so only the others can drift slowly.
    stepped: dict[str, list[int]] = {signal: [] for signal in signals}
    frames = []
    with progress_bar("Comparing years", 2 * len(years) - 3, "pair") as progress:
        for year_from, year_to, before, after, slow in _comparisons(read, years):
            for signal, test in signals.items():
                among = ~np.isin(np.arange(len(before.uses)), stepped[signal] if slow else [])
                found = test(before, after, among, false_discovery_rate)
                if not slow:
                    stepped[signal] += found.filter(IS_ALERT)["descriptor"].to_list()
                    found = pl.concat([found, _untested(found, before.uses, after.uses)])
                frames.append(
                    found.with_columns(year_from=year_from, year_to=year_to, signal=pl.lit(signal), is_slow=slow)
                )
            progress.update()
    # One slow drift is one alert, over the longest span that shows it.
    found = pl.concat(frames).filter(IS_ALERT | ~pl.col("is_slow"))
    return found.filter(
        ~pl.col("is_slow") | (pl.col("year_to") == pl.col("year_to").max().over("descriptor", "signal", "is_slow"))
    )


def _untested(found: pl.DataFrame, before: Floats, after: Floats) -> pl.DataFrame:
    rare = np.setdiff1d(np.flatnonzero(before + after), found["descriptor"].to_numpy())
    return findings(descriptor=rare, articles_from=before[rare], articles_to=after[rare]).with_columns(
        status=pl.lit(TOO_FEW)
    )


def _with_shapes(
    found: pl.DataFrame, years: Sequence[int], share: Callable[[int], tuple[Floats, Floats]]
) -> pl.DataFrame:
    """Add `shape` to the alerts, from `share`: a year's count and total for each of them."""
    alerts = found.filter(IS_ALERT)
    counts, totals = (np.column_stack(series) for series in zip(*map(share, years), strict=True))
    named = shapes(years, counts, totals, alerts["year_from"].to_numpy(), alerts["year_to"].to_numpy())
    return pl.concat(
        [alerts.with_columns(shape=pl.Series(named, dtype=pl.String)), found.filter(~IS_ALERT)], how="diagonal"
    )
