"""meshdb weak label, weak evaluate and weak backtest"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.embedding import SentenceEncoder
from meshdb.commands.output import plain, print_records
from meshdb.weak.options import BACKTEST_METHODS, DEFAULT_METHOD, PUBLISHED_F1, BacktestOptions

if TYPE_CHECKING:
    import polars as pl

_SHOWN = 15
_CHOICES = f"{DEFAULT_METHOD}, {', '.join(PUBLISHED_F1)}, hosts, terms, or all; may be repeated"
_DECIMALS = dict.fromkeys(["threshold", "score", "precision", "recall", "published"], "{:.3f}".format)
_PROTOCOLS = {
    "paper": "Protocol `paper`: only test articles that carry a new descriptor, which hides most false positives",
    "all_articles": "Protocol `all_articles`: every test article",
    "backtest": "Backtest: weak labels against NLM's own, for hidden descriptors",
}
_SUBSETS = ("brand new", "complex change", "no host", "tuning half", "held-out half")

Snapshot = Annotated[str | None, typer.Option(metavar="NAME", help="Use this one snapshot alone.")]


def label(
    db: MeshDB,
    method: Annotated[list[str] | None, typer.Option(metavar="M", help=f"{_CHOICES}. Default: the first.")] = None,
    encoder: SentenceEncoder = None,
    old: Annotated[int | None, typer.Option(metavar="Y", help="The older MeSH year. Default: the one before.")] = None,
    new: Annotated[int | None, typer.Option(metavar="Y", help="The newer MeSH year. Default: the newest.")] = None,
    top: Annotated[int | None, typer.Option(metavar="N", help="Only the N new descriptors most used since.")] = None,
    min_articles: Annotated[
        int | None, typer.Option(metavar="N", help="Only new descriptors that N or more later articles carry.")
    ] = None,
    descriptor: Annotated[
        list[str] | None, typer.Option(metavar="D", help="Label this descriptor, new or not; may be repeated.")
    ] = None,
    snapshot: Snapshot = None,
) -> None:
    """Find the older articles that should carry new descriptors, each with the sentence that shows why."""
    thresholds = db.weak_label(
        method or DEFAULT_METHOD,
        encoder=encoder,
        old=old,
        new=new,
        snapshot=snapshot,
        top=top,
        min_articles=min_articles,
        descriptor=descriptor or (),
    )
    for rows in thresholds.partition_by("method"):
        print_labels(db, rows)
    print("These are model-labelled, not NLM's. The views weak_labels and weak_thresholds have them all.")
    print("To see how far to trust them: `meshdb weak backtest`, `meshdb weak evaluate`")


def print_labels(db: MeshDB, thresholds: "pl.DataFrame") -> None:
    """One method's rows of what `weak_label` returned, and its best labels with their evidence."""
    run, shown = thresholds.row(0, named=True), thresholds.head(_SHOWN)
    outcomes = ", ".join(f"{name} {count:,}" for name, count in Counter(thresholds["outcome"]).most_common())
    print(plain(f"{run['method']}, MeSH {run['old_year']} to {run['new_year']}, on snapshot {run['snapshot']}"))
    print(f"{thresholds['labels'].sum():,} labels from {thresholds['candidates'].sum():,} candidates")
    print(f"Descriptors by outcome: {outcomes}\n")
    title = f"The {_SHOWN} descriptors with most labels" if len(thresholds) > _SHOWN else None
    print_records(
        shown.select("descriptor", "has_host", "candidates", "labels", "threshold", "outcome").to_dicts(),
        title,
        _DECIMALS,
    )
    best = db.sql(
        "SELECT descriptor, pmid, year, score, evidence FROM weak_labels "
        "WHERE method = $method AND encoder = $encoder AND old_year = $old_year AND new_year = $new_year "
        "AND snapshot = $snapshot AND list_contains($uis, ui) "
        "QUALIFY row_number() OVER (PARTITION BY ui ORDER BY score DESC, pmid) <= $each "
        "ORDER BY list_position($uis, ui), score DESC, pmid",
        run | {"uis": shown["ui"].to_list(), "each": _SHOWN // len(shown)},
    )
    print_records(best.to_dicts(), "Their best labels", _DECIMALS)
    if run["model"]:
        print(
            plain(f"The classifier is the model {run['model']}; `meshdb predict --model` runs it on the study years.")
        )


def evaluate(
    db: MeshDB,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="M", help=f"{_CHOICES}. Each is first run like the latest `weak label`. Default: those run."
        ),
    ] = None,
    encoder: Annotated[str | None, typer.Option(metavar="MODEL", help="Only the labellings by this encoder.")] = None,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Judge `all_articles` on a seeded sample of N test articles.")
    ] = None,
) -> None:
    """Judge the classifiers trained on weak labels against NLM's indexing of later articles."""
    summary = db.weak_evaluate(method or (), encoder=encoder, sample=sample)
    print_summary(summary)
    if summary["method"].n_unique() == 1 and not method:
        print("`meshdb weak evaluate --method all` compares every method on the same descriptors.")


def backtest(
    db: MeshDB,
    method: Annotated[
        list[str] | None, typer.Option(metavar="M", help=f"{_CHOICES}. Default: {', '.join(BACKTEST_METHODS)}.")
    ] = None,
    encoder: SentenceEncoder = None,
    descriptor: Annotated[list[str] | None, typer.Option(metavar="D", help="Hide this one; may be repeated.")] = None,
    since: Annotated[int, typer.Option(metavar="Y", help="Hide descriptors introduced since.")] = BacktestOptions.since,
    top: Annotated[int, typer.Option(metavar="N", help="Hide at most N descriptors.")] = BacktestOptions.top,
    articles: Annotated[int, typer.Option(metavar="N", help="Articles for each, at most.")] = BacktestOptions.articles,
    snapshot: Snapshot = None,
) -> None:
    """Hide descriptors that are in use, label weakly, and compare with NLM's own indexing."""
    print_summary(
        db.weak_backtest(
            method or BACKTEST_METHODS,
            encoder=encoder,
            snapshot=snapshot,
            since=since,
            top=top,
            articles=articles,
            descriptor=descriptor or (),
        )
    )


def _f1(row: dict[str, Any] | None) -> str | None:
    if not row:
        return None
    return f"{row['macro_f1']:.3f}" + ("" if row["margin"] is None else f" ±{row['margin']:.3f}")


def print_summary(summary: "pl.DataFrame") -> None:
    """What `weak_evaluate` or `weak_backtest` returned: a table for each protocol and setting, a line for each run."""
    ordered = summary.sort("evaluation", "macro_f1", descending=True)
    for part in ordered.partition_by("evaluation", "encoder", "old_year", "new_year", "snapshot"):
        first, cells = part.row(0, named=True), {(row["run"], row["subset"]): row for row in part.to_dicts()}
        subsets = [subset for subset in _SUBSETS if subset in part["subset"]]
        methods = dict(part.select("run", "method").rows())
        records = []
        for run, method in methods.items():
            whole = cells.get((run, "all"), {})
            record = {"method": run if list(methods.values()).count(method) > 1 else method, "macro-F1": _f1(whole)}
            record |= {name: whole.get(name) for name in ("precision", "recall", "descriptors", "positives")}
            record |= {subset: _f1(cells.get((run, subset))) for subset in subsets}
            records.append(record | ({"published": PUBLISHED_F1.get(method)} if first["evaluation"] == "paper" else {}))
        years = f", MeSH {first['old_year']} to {first['new_year']}" if first["old_year"] else ""
        sizes = ", ".join(f"{name} {part.filter(subset=name)['descriptors'].max()!s}" for name in subsets)
        setting = plain(
            f"{first['encoder']}, snapshot {first['snapshot']}{years}" + (sizes and f". Descriptors: {sizes}")
        )
        records.sort(key=lambda record: record["macro-F1"] or "", reverse=True)
        print_records(records, f"{_PROTOCOLS[first['evaluation']]}\n{setting}", _DECIMALS)
    print("The first figures cover the descriptors with a host; the later columns are macro-F1 of subsets.")
    print("± is a 95% interval over descriptors. Each descriptor's own counts are in the view weak_scores.")
