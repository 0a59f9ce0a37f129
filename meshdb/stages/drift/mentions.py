"""Count how the texts of each alert's two years speak of its descriptor."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from meshdb.drift.causes import UNDECIDED, TextEvidence
from meshdb.drift.counts import Floats, shared_articles, uses_of
from meshdb.drift.mentions import MentionFinder, Words
from meshdb.drift.wording import Worded, Wording
from meshdb.stages.drift.subsets import Subsets
from meshdb.threads import usable_threads

Alert = dict[str, Any]
Shares = tuple[float | None, float | None]


@dataclass(frozen=True)
class YearMentions:
    articles: int
    words: int
    uses: Floats  # per descriptor, as are the next two
    mentions: Floats
    agreed: Floats  # the mentions in articles that carry it
    counted: Floats  # per alert: all its descriptor's mentions, or those in articles that carry its neighbour
    squares: Floats  # the same, each squared

    @classmethod
    def of(cls, year: Worded, mentions: csr_array, alerts: pl.DataFrame) -> "YearMentions":
        headings = year.headings
        own, neighbors = alerts["descriptor"].to_numpy(), alerts["neighbor"].drop_nulls().to_numpy()
        has_neighbor = alerts["neighbor"].is_not_null().to_numpy()

        def counted(weights: csr_array) -> Floats:
            sums: Floats = uses_of(weights)[own]
            sums[has_neighbor] = shared_articles(weights, own[has_neighbor], headings, neighbors)
            return sums

        per_descriptor = uses_of(headings), uses_of(mentions), uses_of(headings.multiply(mentions))
        return cls(headings.shape[0], year.words.nnz, *per_descriptor, counted(mentions), counted(mentions.power(2)))


@dataclass(frozen=True)
class Reading:
    """What the texts say about one alert."""

    evidence: TextEvidence
    shares: Shares  # what the user is shown of it, for each year
    by_wording: bool
    before: YearMentions
    after: YearMentions


def read_texts(alerts: pl.DataFrame, subsets: Subsets, with_abstracts: bool) -> list[Reading]:
    """A mention is a name or entry term; or, where those leave an alert undecided, wording typical of its articles."""
    with subsets.reading() as session:
        terms = session.frame(
            "SELECT descriptor, name AS term, kind = 'name' AS is_name FROM descriptor_names WHERE kind <> 'ui'"
        )
    terms = subsets.numbered(terms, "descriptor").join(alerts, on="descriptor", how="semi")
    finder = MentionFinder(terms, len(subsets.descriptors))
    worded: dict[int, Worded] = {}

    def by_name(year: int) -> YearMentions:
        headings, articles = subsets.headings_and_texts(year, with_abstracts)
        words = Words.of(articles["text"])
        worded[year] = Worded.of(headings, words, articles["pmid"].to_numpy())
        return YearMentions.of(worded[year], finder.find(words), alerts)

    readings = _readings(alerts, by_name, by_wording=False)
    places = [
        place
        for place, is_echo in enumerate(alerts["source"] != alerts["descriptor"])
        if not is_echo and readings[place].evidence.verdict() == UNDECIDED
    ]
    if places:
        unclear = alerts[places]
        wording = Wording([worded[year] for year in sorted(worded)], np.unique(unclear["descriptor"]))
        again = _readings(
            unclear, lambda year: YearMentions.of(worded[year], wording.scores(worded[year]), unclear), by_wording=True
        )
        for place, reading in zip(places, again, strict=True):
            if reading.evidence.verdict() != UNDECIDED:
                readings[place] = reading
    return readings


def _readings(alerts: pl.DataFrame, count: Callable[[int], YearMentions], by_wording: bool) -> list[Reading]:
    wanted = sorted({*alerts["year_from"], *alerts["year_to"]})
    with ThreadPoolExecutor(min(2, usable_threads())) as pool:  # a year's work uses one core, and much memory
        years = dict(zip(wanted, pool.map(count, wanted), strict=True))
    readings = []
    for place, alert in enumerate(alerts.iter_rows(named=True)):
        before, after = years[alert["year_from"]], years[alert["year_to"]]
        readings.append(Reading(*_evidence(alert, place, before, after), by_wording, before, after))
    return readings


def gained_articles(descriptor: int | None, before: YearMentions, after: YearMentions) -> float:
    if descriptor is None:  # no article has it
        return 0
    return float(after.uses[descriptor] - before.uses[descriptor] * after.articles / before.articles)


def _evidence(alert: Alert, place: int, before: YearMentions, after: YearMentions) -> tuple[TextEvidence, Shares]:
    own: int = alert["descriptor"]
    neighbor: int | None = alert["neighbor"]
    totals: tuple[float, float]
    year_growth = after.articles / before.articles
    if neighbor is None:
        totals, gained = (before.articles, after.articles), gained_articles(own, before, after)
        growths = [year_growth, (after.words + 1) / (before.words + 1)]
    else:
        totals = before.mentions[own], after.mentions[own]
        gained = (alert["value_to"] - alert["value_from"]) * alert["articles_to"]
        growth = (totals[1] + 1) / (totals[0] + 1)
        growths = [growth, growth * (after.uses[neighbor] + 1) / (before.uses[neighbor] + 1) / year_growth]
    rate = (before.agreed[own] + after.agreed[own]) / (before.uses[own] + after.uses[own])
    counts = before.counted[place], after.counted[place]
    earlier, later = (count / total if total else None for count, total in zip(counts, totals, strict=True))
    evidence = TextEvidence(gained, rate, *counts, before.squares[place] + after.squares[place], growths)
    return evidence, (earlier, later)
