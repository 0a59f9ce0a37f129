"""Printing one descriptor's history on a screen."""

import textwrap
from collections.abc import Callable, Iterable

import polars as pl

from meshdb.commands.alerts import effect_with_interval, q_value, small_share
from meshdb.commands.output import plain, print_records
from meshdb.stages.drift.explain import Explanation

_WIDTH = 118
_MOST_YEARS = 12
_MOST_LINES = 6
_CAUSES = {
    "vocabulary": "a vocabulary change",
    "indexing": "an indexing change",
    "literature": "a change in the literature",
    "echo": "an echo of another descriptor's change",
    "undecided": "the evidence does not decide",
}


def print_explanation(found: Explanation) -> None:
    span = f"{found.year_from}-{found.year_to}"
    print(plain(found.descriptor) + (f" ({plain(found.ui)})" if found.ui else "") + "\n")
    _print_years(found)
    if methods := found.tests["indexing_method"].drop_nulls().head(1).to_list():
        print(f"Its alerts and F1 are for the articles whose indexing method is {plain(methods[0])}.")
    _print_section("Alerts", _alert_lines(found), "none")

    def facts(kind: str) -> pl.DataFrame:
        return found.history.filter(fact=kind)

    neighbors = facts("neighbor").sort("value", descending=True)
    lines = (
        f"{'came' if shift > 0 else 'went'}  {text}" for shift, text in neighbors["value", "description"].iter_rows()
    )
    _print_section(f"Neighbours, {span}", lines, "none clearly came or went")
    events = facts("thesaurus").filter(pl.col("year_to") >= found.year_from, pl.col("year_from") <= found.year_to)
    events = events.sort(pl.col("subject") != found.descriptor, "year_to", maintain_order=True)
    _print_section("Thesaurus then", _dated(events, "MeSH "), "no change to it or its relatives in the loaded releases")
    _print_section("The same articles, re-indexed", _dated(facts("reindexed")), "no later dump has them")
    about_years = found.year_facts.filter(pl.col("year").is_between(found.year_from, found.year_to))
    if len(about_years):
        _print_section("About whole years", _dated(about_years.rename({"year": "year_to"})), "")
    _print_section("Examples", facts("example")["description"].sort(), "none")
    verdict = f"Likely cause, {span}: {_CAUSES[found.cause]}." if found.cause else "No drift was found."
    print(f"\n{verdict}")
    print(textwrap.fill(plain(found.evidence[0].upper() + found.evidence[1:]) + ".", _WIDTH))


def _print_years(found: Explanation) -> None:
    usage = found.history.filter(fact="usage")
    distance = {year: max(found.year_from - year, year - found.year_to) for year in found.years}
    years = sorted(
        sorted(found.years, key=lambda year: (year not in (found.year_from, found.year_to), distance[year]))[
            :_MOST_YEARS
        ]
    )

    def row(name: str, values: pl.DataFrame, form: Callable[[float], str], absent: float | None) -> dict[str, str]:
        by_year = dict.fromkeys(years, absent) | dict(values.iter_rows())
        cells = {year: "-" if (value := by_year[year]) is None else form(value) for year in years}
        return {"": name} | {str(year): cell for year, cell in cells.items()}

    rows = [
        row("articles", usage["year_to", "articles"], "{:,}".format, 0),
        row("share of all", usage["year_to", "value"], small_share, 0),
    ]
    for (model,), scores in found.history.filter(fact="f1").group_by("subject", maintain_order=True):
        rows.append(row(f"F1 of {model}", scores["year_to", "value"], "{:.2f}".format, None))
    print_records(rows)


def _alert_lines(found: Explanation) -> Iterable[str]:
    in_focus = (pl.col("year_from") == found.year_from) & (pl.col("year_to") == found.year_to)
    for alert in found.alerts.sort(~in_focus, "year_to", "signal", "model").iter_rows(named=True):
        signal = " of ".join(filter(None, [alert["signal"], alert["model"]]))
        cause = f"echo of {alert['source']}" if alert["cause"] == "echo" and alert["source"] else alert["cause"]
        notes = filter(None, [effect_with_interval(alert), f"q {q_value(alert)}", alert["shape"], cause])
        yield f"{alert['year_from']}-{alert['year_to']} {signal}: {alert['description']}; {', '.join(notes)}"


def _dated(facts: pl.DataFrame, prefix: str = "") -> Iterable[str]:
    return (f"{prefix}{year}: {text}" for year, text in facts["year_to", "description"].iter_rows())


def _print_section(title: str, lines: Iterable[str], if_empty: str) -> None:
    listed = list(lines)
    print(title if listed else f"{title}: {if_empty}")
    for line in listed[:_MOST_LINES]:
        shown = textwrap.wrap(plain(line), _WIDTH, initial_indent="  ", subsequent_indent="      ", max_lines=2)
        print(*shown, sep="\n")
    if len(listed) > _MOST_LINES:
        print(f"  and {len(listed) - _MOST_LINES} more, in the view descriptor_history")
