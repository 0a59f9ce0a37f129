"""The commands, the Python API and the SQL functions, on six million synthetic articles and on the real samples.

The synthetic articles are real label sets, redrawn and partly shuffled. A text is a real title and the names of a third
of its headings, so that a classifier has something to learn. Each study year has a dump of its own, and the last dump
holds all ten years again, so that `explain` has re-indexing to look at.
"""

import argparse
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.processes import DATA, SHARED_DATA, sample_files
from benchmarks.processes import meshdb as timed

YEARS = range(2010, 2020)
ONE = "descriptor = 'Base Sequence'"
TINY_BERT = ["--encoder", "google/bert_uncased_L-2_H-128_A-2"]
WEAK_DESCRIPTORS = ["--descriptor", "Rituximab", "--descriptor", "Acanthocheilonema"]  # one is in each warehouse
THEIRS = DATA / "theirs.csv"
OF_ONE = ["descriptor_usage", "cooccurrence_sets", "f1_deltas", "drift_alerts", "drift_comparison"]
COMMANDS = [
    ["--help"],
    ["sql", "SELECT 1"],
    ["drift"],
    ["train", "--classifier", "linear", "--sample", "20000"],
    ["predict"],
    ["drift"],
    ["status"],
    ["config", "min_f1=0.1"],
    ["config", "threshold=0.4"],
    ["drift"],
    *(["sql", f"FROM {view} WHERE {ONE}"] for view in [*OF_ONE, "descriptor_history"]),
    ["sql", "FROM neighbors('Base Sequence', 2016) LIMIT 10"],
    *(["sql", f"SELECT count(*) FROM {view} WHERE {ONE}"] for view in ("headings", "predictions", "weak_candidates")),
    ["sql", "FROM year_sizes"],
    ["explain", "Base Sequence"],
    ["explain", "Humans"],
    ["check", DATA / "search.txt"],
    ["chart", "f1-trend", "--output", DATA / "chart.png"],
    ["report", "--output", DATA / "report.html"],
    ["export", DATA / "export"],
    ["sql", f"COPY (SELECT pmid, descriptor, 0.9 AS score FROM year_headings LIMIT 1000000) TO '{THEIRS}'"],
    ["predict", "--from", THEIRS],
    ["drop", "model", "theirs"],
    ["load", SHARED_DATA / "medline" / "articles.parquet"],
    ["embed", *TINY_BERT, "--years", "2005"],
    ["search", "gene expression in tumours"],
    ["weak", "label", *TINY_BERT, *WEAK_DESCRIPTORS, "--old", "2014", "--new", "2020"],
    ["weak", "evaluate", "--sample", "2000"],
    ["weak", "backtest", *TINY_BERT, "--top", "10", "--snapshot", "collection"],
    *(
        ["sql", f"SELECT sum(len({call})) FROM (FROM articles WHERE year = 2005 ORDER BY pmid LIMIT 400)"]
        for call in ("sentences(abstract)", "predict(abstract)", "embed(title)")
    ),
    ["verify"],
]


def time_python_calls(warehouse: Path) -> None:
    import meshdb

    db = meshdb.open(warehouse)
    db.sql("SELECT 1")
    calls = {f"sql: {view}": partial(db.sql, f"FROM {view} WHERE {ONE}") for view in OF_ONE}
    for name, call in (calls | {"status": db.status, "explain": partial(db.explain, "Base Sequence")}).items():
        started = time.perf_counter()
        call()
        print(f"{time.perf_counter() - started:7.2f} s {'':10} in a running Python, {name}")


def build(warehouse: Path, articles: int) -> None:
    import numpy as np
    import polars as pl
    import pyarrow as pa

    import meshdb
    from benchmarks.drift_plants import read_label_sets, synthetic_year

    label_sets, uis = read_label_sets(SHARED_DATA / "medline" / "bioasq_gold_labels.parquet")
    vocabulary = pl.read_parquet(SHARED_DATA / "mesh" / "releases.parquet", columns=["release", "ui", "name"]).sort(
        "release"
    )
    names = pl.Series(uis).replace(dict(vocabulary.filter(pl.col("release") <= 2014)["ui", "name"].iter_rows()))
    titles = pl.read_parquet(SHARED_DATA / "medline" / "articles.parquet", columns=["title"])["title"]
    db, rng = meshdb.open(warehouse), np.random.default_rng(1)
    db.load(sample_files().glob("desc*.xml.gz"))
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        for place, year in enumerate(YEARS):
            sets = synthetic_year(label_sets, rng, articles)
            headings = pa.LargeListArray.from_arrays(sets.indptr, names.gather(sets.indices).to_arrow())
            dump = Path(scratch) / "dump.json"
            pl.DataFrame(
                {"meshMajor": headings, "title": titles.gather(rng.integers(len(titles), size=articles))}
            ).with_columns(
                pmid=pl.int_range(pl.len()) + place * articles + 1,
                year=year,
                abstractText=pl.col("title") + " " + pl.col("meshMajor").list.gather_every(3).list.join(", "),
            ).write_ndjson(dump)
            for mesh_year in {year + 1 if year >= 2013 else 2020, 2020}:
                db.load(dump, mesh_year=mesh_year)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=["samples", "large"])
    parser.add_argument("--articles", type=int, default=600_000, help="a year, in the large warehouse")
    options = parser.parse_args()
    built, warehouse = DATA / f"scale-{options.articles}", DATA / "timed"
    shutil.rmtree(warehouse, ignore_errors=True)
    if options.size == "samples":
        print(f"{timed(warehouse, 'load', sample_files(), '--years', '1990-2019')}  load")
        timed(warehouse, "config", "years=2013-2019")
    else:
        if not (built / "whole").exists():
            # A child's peak memory starts from its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as builder:
                builder.submit(build, built, options.articles).result()
            (built / "whole").touch()
        shutil.copytree(built, warehouse)
    (DATA / "search.txt").write_text("Asthma\nBase Sequence\nZika Virus\n")
    for command in COMMANDS:
        print(f"{timed(warehouse, *command)}  {' '.join(map(str, command))}", flush=True)
    time_python_calls(warehouse)
    for made in (warehouse, DATA / "export"):
        shutil.rmtree(made)


if __name__ == "__main__":
    main()
