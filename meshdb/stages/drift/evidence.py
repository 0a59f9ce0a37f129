"""Gather what the texts and the thesaurus say about each alert, and name its cause."""

from collections import defaultdict

import polars as pl

from meshdb.drift.causes import ThesaurusChange, likely_cause
from meshdb.stages.drift.mentions import Alert, Reading, gained_articles, read_texts
from meshdb.stages.drift.subsets import Subsets

# An abstract names a descriptor about twice as often as a title, at thirteen times the length. So in a large study,
# titles say enough.
MOST_ARTICLES_WITH_ABSTRACTS = 50_000  # in a year
_EVIDENCE = pl.Schema(
    {
        "cause": pl.String(),
        "mentions_from": pl.Float64(),
        "mentions_to": pl.Float64(),
        "by_wording": pl.Boolean(),
        "cause_release": pl.Int32(),
        "cause_relation": pl.String(),
        "cause_descriptor": pl.String(),
        "cause_change": pl.String(),
        "cause_articles": pl.Int32(),
    }
)


def with_causes(alerts: pl.DataFrame, subsets: Subsets, events: pl.DataFrame, largest_year: int) -> pl.DataFrame:
    """The context and usage alerts with the columns of their causes. `events` are the rows of thesaurus_events."""
    if alerts.is_empty():
        return alerts
    with_abstracts = largest_year <= MOST_ARTICLES_WITH_ABSTRACTS
    thesaurus = _Thesaurus(subsets.numbered(events.with_columns(name="related"), "descriptor", "related"), alerts)
    rows = []
    for alert, reading in zip(alerts.iter_rows(named=True), read_texts(alerts, subsets, with_abstracts), strict=True):
        is_echo = alert["source"] not in (None, alert["descriptor"])
        gained = gained_articles(alert["descriptor"], reading.before, reading.after)
        cause, change = likely_cause(is_echo, gained, reading.evidence, thesaurus.changes(alert, reading))
        blamed = change and (change.release, change.relation, change.name, change.change, round(change.gained))
        rows.append((cause, *reading.shares, reading.by_wording, *(blamed or [None] * 5)))
    mentioned_in = "titles and abstracts" if with_abstracts else "titles"
    return alerts.hstack(pl.DataFrame(rows, _EVIDENCE, orient="row")).with_columns(mentioned_in=pl.lit(mentioned_in))


class _Thesaurus:
    def __init__(self, events: pl.DataFrame, alerts: pl.DataFrame) -> None:
        self._alerted = set(alerts.select("descriptor", "year_from", "year_to").iter_rows())
        self._events = defaultdict(list)
        wanted = pl.concat([alerts["descriptor"], alerts["neighbor"]]).implode()
        for event in events.filter(pl.col("descriptor").is_in(wanted)).iter_rows(named=True):
            self._events[event["descriptor"]].append(event)

    def changes(self, alert: Alert, reading: Reading) -> list[ThesaurusChange]:
        """A year's articles are indexed in that year and the next, so the releases of both bear on it."""
        span = alert["year_from"], alert["year_to"]
        theirs = [event for event in self._events[alert["neighbor"]] if event["relation"] == "itself"]
        return [
            ThesaurusChange(
                event["release"],
                event["relation"],
                event["name"],
                event["change"],
                gained_articles(event["related"], reading.before, reading.after),
                (event["related"], *span) in self._alerted,
            )
            for event in self._events[alert["descriptor"]] + [event | {"relation": "neighbor"} for event in theirs]
            if event["release"] >= span[0] and event["since_release"] <= span[1]
        ]
