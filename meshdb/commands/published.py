"""Printing the paper's three tables, and the distribution behind its figure."""

import polars as pl

from meshdb.commands.output import percent_change, plain, print_records
from meshdb.stages.published import PublishedTables

_MOST_PER_PAIR = 10
_YEARS = pl.format("{}-{}", "year_from", "year_to").alias("years")
_CHANGE = pl.col("change").alias("f1_change")


def print_published_tables(tables: PublishedTables) -> None:
    print_cooccurrence(tables)
    print_f1(tables)


def print_cooccurrence(tables: PublishedTables) -> None:
    """The half of the study that needs no model."""
    study_size = tables.cooccurrence_drift["descriptor"].n_unique()
    print_records(
        tables.year_sizes.to_dicts(),
        f"Table I. The study years, and their articles with a frequent descriptor or one of the study's {study_size}",
    )
    if tables.cooccurrence_cause:
        print(f"No co-occurrence drift: {tables.cooccurrence_cause}\n")
        return
    _print_distribution(tables.cooccurrence_distribution)
    _print_neighbor_outliers(tables)


def _print_distribution(distribution: pl.DataFrame) -> None:
    counts = [str(count) for count in range(max(3, *distribution["new_neighbors"]) + 1)]
    rows = [
        {"years": years, **dict.fromkeys(counts, 0.0), **{str(n): share for n, share in pair.iter_rows()}}
        for (years,), pair in distribution.select(_YEARS, "new_neighbors", "share")
        .partition_by("years", as_dict=True, include_key=False)
        .items()
    ]
    title = "Figure. The share of study descriptors with 0, 1, 2, ... new neighbours"
    print_records(rows, title, dict.fromkeys(counts, "{:.0%}".format))


def _print_neighbor_outliers(tables: PublishedTables) -> None:
    title = "Table III. Descriptors with three or more new neighbours"
    outliers = tables.cooccurrence_drift.filter("is_outlier").sort(
        "year_from", "new_neighbors", "descriptor", descending=[False, True, False]
    )
    if outliers.is_empty():
        print(f"{title}: none\n")
        return
    shown = outliers.group_by("year_from", maintain_order=True).head(_MOST_PER_PAIR)
    changes = []
    for (model,), flagged in tables.drift_comparison.drop_nulls("change").group_by("model", maintain_order=True):
        changes.append(f"f1_change ({model})")
        column = flagged.select("year_from", "descriptor", pl.col("change").alias(changes[-1]))
        shown = shown.join(column, on=["year_from", "descriptor"], how="left", maintain_order="left")
    entered = pl.col("entered").list.head(3).list.join("; ") + pl.when(pl.col("new_neighbors") > 3).then(
        pl.lit("; ...")
    ).otherwise(pl.lit(""))
    if len(shown) < len(outliers):
        title += f" ({len(shown)} of {len(outliers)}; all are in the view drift_comparison)"
    rows = shown.select(_YEARS, "descriptor", "new_neighbors", *(pl.col(name) for name in changes), entered).to_dicts()
    print_records(rows, title, dict.fromkeys(changes, percent_change))


def print_f1(tables: PublishedTables) -> None:
    if tables.f1_cause:
        print(f"No Table II (F1 outliers): {tables.f1_cause}\n")
    formats = dict.fromkeys(["f1_change", "mean_change"], percent_change)
    for (model,), trend in tables.f1_trend.group_by("model", maintain_order=True):
        name, is_own = plain(str(model)), pl.col("model") == model
        print_records(
            trend.select(_YEARS, "descriptors", "mean_change").to_dicts(), f"Mean F1 change of {name}", formats
        )
        outliers = tables.f1_outliers.filter(is_own).select(_YEARS, "rank", "descriptor", _CHANGE, "new_neighbors")
        print_records(outliers.to_dicts(), f"Table II. The most anomalous F1 changes of {name}", formats)
        both = tables.drift_comparison.filter(is_own, "f1_outlier", "cooccurrence_outlier")
        print(f"{len(both)} of these {len(outliers)} also have three or more new neighbours.\n")
