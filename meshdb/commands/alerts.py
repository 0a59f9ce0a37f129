"""Printing the alerts."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import polars as pl

from meshdb.commands.output import plain, print_records

if TYPE_CHECKING:
    from meshdb.stages.drift.report import DriftReport

Alert = Mapping[str, Any]


def print_alerts(report: DriftReport, top: int = 10) -> None:
    """The sources, the facts about whole years, the other signals' alerts, and how much could be tested."""
    alerts = report.alerts
    if method := report.comparison.indexing_method:
        print(f"Alerts compare only the articles whose indexing method is {plain(method)}.\n")
    sources = alerts.filter(pl.col("source") == pl.col("descriptor"))
    echoes = alerts.filter(pl.col("source") != pl.col("descriptor"))
    title = "Sources: descriptors whose company changed"
    _print_signal(title, sources, top)
    if len(echoes):
        print(f"{len(echoes):,} more context alert{'s only echo' if len(echoes) > 1 else ' only echoes'} a source.\n")
    print_year_facts(report.year_facts)
    _print_signal("Usage: descriptors given more or less often", alerts.filter(signal="usage"), top)
    for model in report.tested["model"].drop_nulls().unique().sort():
        title = f"F1: descriptors on which {plain(model)} got better or worse"
        _print_signal(title, alerts.filter(model=model), top)
    _print_tested(report)
    if len(alerts):
        print("`meshdb explain DESCRIPTOR` gives the evidence for a cause. The view drift_alerts has every alert.\n")


def print_year_facts(facts: pl.DataFrame) -> None:
    if len(facts):
        print("About whole years")
        for year, description in facts.select("year", "description").iter_rows():
            print(f"  {year}: {plain(description)}")
        print()


def effect_with_interval(alert: Alert) -> str:
    if alert["effect"] is None:
        return "new"
    form = {"context": "{:.0%}", "usage": "{:+,.0%}", "f1": "{:+.2f}"}[alert["signal"]].format
    return f"{form(alert['effect'])} ({form(alert['effect_low'])} to {form(alert['effect_high'])})"


def q_value(alert: Alert) -> str:
    return "<0.001" if alert["q_value"] < 0.001 else f"{alert['q_value']:.3f}"


def small_share(share: float) -> str:
    """Most descriptors are on far less than a hundredth of articles."""
    return f"{share:.1%}" if share >= 0.01 else f"{100 * share:.2g}%"


def _change(alert: Alert) -> str:
    form = _VALUE_FORMS[alert["signal"]]
    values = f"{form(alert['value_from'])} -> {form(alert['value_to'])}"
    return f"{alert['neighbor']} {values}" if alert["neighbor"] else values


_VALUE_FORMS: dict[str, Callable[[float], str]] = {
    "context": "{:.0%}".format,
    "usage": small_share,
    "f1": "{:.2f}".format,
}
_COLUMNS = {
    "context": ("articles affected (95%)", "share of its articles with"),
    "usage": ("change (95%)", "share of all articles"),
    "f1": ("change (95%)", "F1"),
}


def _print_signal(title: str, alerts: pl.DataFrame, top: int) -> None:
    if alerts.is_empty():
        print(f"{title}: none\n")
        return
    effect, change = _COLUMNS[alerts["signal"][0]]
    rows = [
        {
            "descriptor": alert["descriptor"],
            "years": f"{alert['year_from']}-{alert['year_to']}",
            effect: effect_with_interval(alert),
            "q": q_value(alert),
            "articles": f"{alert['articles_from']:,} -> {alert['articles_to']:,}",
            "shape": alert["shape"],
            "cause": alert["cause"],
            change: _change(alert),
        }
        for alert in alerts.head(top).iter_rows(named=True)
    ]
    print_records(rows, f"{title} (the largest {top} of {len(alerts):,})" if len(alerts) > top else title)


def _print_tested(report: DriftReport) -> None:
    rows: dict[str, dict[str, str | None]] = {}
    tested = report.tested.with_columns(name=pl.concat_str("signal", "model", separator=" ", ignore_nulls=True))
    for counts in tested.filter(~pl.col("is_slow")).iter_rows(named=True):
        years = f"{counts['year_from']}-{counts['year_to']}"
        row = rows.setdefault(years, {"years": years} | dict.fromkeys(tested["name"]))
        row[counts["name"]] = "{changed:,} / {stable:,} / {too_few:,}".format(**counts)
    rate = f"{100 * report.false_discovery_rate:g}%"
    print_records(list(rows.values()), f"Descriptors changed / stable / too few to tell (false-discovery rate {rate})")
    if slow := tested.filter("is_slow")["changed"].sum():
        print(f"Slow changes, which show only against the first year: {slow:,}\n")
