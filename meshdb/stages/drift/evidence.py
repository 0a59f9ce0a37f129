"""Gather what the texts and the thesaurus say about each alert, and name its cause."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from meshdb.drift.causes import TextEvidence, ThesaurusChange, likely_cause
from meshdb.drift.counts import Floats, shared_articles, uses_of
from meshdb.drift.mentions import MentionFinder
from meshdb.stages.drift.subsets import Subsets

# An abstract names a descriptor about twice as often as a title, at thirteen times the length. So in a large study,
# titles say enough.
MOST_ARTICLES_WITH_ABSTRACTS = 50_000  # in a year
_EVIDENCE = pl.Schema(
    {
        "cause": pl.String(),
        "mentions_from": pl.Float64(),
        "mentions_to": pl.Float64(),
        "cause_release": pl.Int32(),
        "cause_relation": pl.String(),
        "cause_descriptor": pl.String(),
        "cause_change": pl.String(),
        "cause_articles": pl.Int32(),
    }
)

Alert = dict[str, Any]


@dataclass(frozen=True)
class _Year:
    articles: int
    characters: float
    uses: Floats  # per descriptor
    mentions: Floats  # per descriptor
    agreed: Floats  # per descriptor: articles that both carry it and name it
    beside_neighbor: Floats  # per alert: articles that name its descriptor and carry its neighbour


def with_causes(alerts: pl.DataFrame, subsets: Subsets, events: pl.DataFrame, largest_year: int) -> pl.DataFrame:
    """The context and usage alerts with the columns of their causes. `events` are the rows of thesaurus_events."""
    if alerts.is_empty():
        return alerts
    with_abstracts = largest_year <= MOST_ARTICLES_WITH_ABSTRACTS
    years = _read_years(alerts, subsets, with_abstracts)
    thesaurus = _Thesaurus(subsets.numbered(events.with_columns(name="related"), "descriptor", "related"), alerts)
    rows = []
    for place, alert in enumerate(alerts.iter_rows(named=True)):
        before, after = years[alert["year_from"]], years[alert["year_to"]]
        text, shares = _text_evidence(alert, place, before, after)
        gained = _gained(alert["descriptor"], before, after)
        changes = thesaurus.changes(alert, before, after)
        cause, change = likely_cause(alert["source"] not in (None, alert["descriptor"]), gained, text, changes)
        blamed = change and (change.release, change.relation, change.name, change.change, round(change.gained))
        rows.append((cause, *shares, *(blamed or [None] * 5)))
    mentioned_in = "titles and abstracts" if with_abstracts else "titles"
    return alerts.hstack(pl.DataFrame(rows, _EVIDENCE, orient="row")).with_columns(mentioned_in=pl.lit(mentioned_in))


def _read_years(alerts: pl.DataFrame, subsets: Subsets, with_abstracts: bool) -> dict[int, _Year]:
    own, neighbor = alerts["descriptor"].to_numpy(), alerts["neighbor"].fill_null(0).to_numpy()
    has_neighbor = alerts["neighbor"].is_not_null().to_numpy()
    with subsets.reading() as session:
        terms = session.frame(
            "SELECT descriptor, name AS term, kind = 'name' AS is_name FROM descriptor_names WHERE kind <> 'ui'"
        )
    terms = subsets.numbered(terms, "descriptor").join(alerts, on="descriptor", how="semi")
    finder = MentionFinder(terms, len(subsets.descriptors))

    def read(year: int) -> _Year:
        headings, texts = subsets.headings_and_texts(year, with_abstracts)
        mentions = finder.find(texts)
        beside = np.zeros(len(alerts))
        beside[has_neighbor] = shared_articles(mentions, own[has_neighbor], headings, neighbor[has_neighbor])
        counts = uses_of(headings), uses_of(mentions), uses_of(headings.multiply(mentions))
        return _Year(len(texts), float(texts.str.len_bytes().cast(pl.Int64).sum()), *counts, beside)

    wanted = sorted({*alerts["year_from"], *alerts["year_to"]})
    with ThreadPoolExecutor(2) as pool:  # the search of one year's texts uses one core
        return dict(zip(wanted, pool.map(read, wanted), strict=True))


def _gained(descriptor: int | None, before: _Year, after: _Year) -> float:
    if descriptor is None:
        return 0
    return float(after.uses[descriptor] - before.uses[descriptor] * after.articles / before.articles)


def _text_evidence(
    alert: Alert, place: int, before: _Year, after: _Year
) -> tuple[TextEvidence, tuple[float | None, float | None]]:
    """The evidence, and the two shares that the user is shown of it."""
    own, neighbor = alert["descriptor"], alert["neighbor"]
    mention_rate = (before.agreed[own] + after.agreed[own]) / (before.uses[own] + after.uses[own])
    year_growth = after.articles / before.articles
    if neighbor is None:
        counts, totals = (before.mentions[own], after.mentions[own]), (before.articles, after.articles)
        gained, growths = _gained(own, before, after), [year_growth, (after.characters + 1) / (before.characters + 1)]
    else:
        counts = before.beside_neighbor[place], after.beside_neighbor[place]
        totals = before.mentions[own], after.mentions[own]
        gained = (alert["value_to"] - alert["value_from"]) * alert["articles_to"]
        growth = (totals[1] + 1) / (totals[0] + 1)
        growths = [growth, growth * (after.uses[neighbor] + 1) / (before.uses[neighbor] + 1) / year_growth]
    earlier, later = (count / total if total else None for count, total in zip(counts, totals, strict=True))
    return TextEvidence(gained, mention_rate, *counts, growths), (earlier, later)


class _Thesaurus:
    def __init__(self, events: pl.DataFrame, alerts: pl.DataFrame) -> None:
        self._alerted = set(alerts.select("descriptor", "year_from", "year_to").iter_rows())
        self._events = defaultdict(list)
        wanted = pl.concat([alerts["descriptor"], alerts["neighbor"]]).implode()
        for event in events.filter(pl.col("descriptor").is_in(wanted)).iter_rows(named=True):
            self._events[event["descriptor"]].append(event)

    def changes(self, alert: Alert, before: _Year, after: _Year) -> list[ThesaurusChange]:
        """A year's articles are indexed in that year and the next, so the releases of both bear on it."""
        span = alert["year_from"], alert["year_to"]
        theirs = [event for event in self._events[alert["neighbor"]] if event["relation"] == "itself"]
        return [
            ThesaurusChange(
                event["release"],
                event["relation"],
                event["name"],
                event["change"],
                _gained(event["related"], before, after),
                (event["related"], *span) in self._alerted,
            )
            for event in self._events[alert["descriptor"]] + [event | {"relation": "neighbor"} for event in theirs]
            if event["release"] >= span[0] and event["since_release"] <= span[1]
        ]
