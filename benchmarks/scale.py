"""The commands, the Python API and the SQL functions, on five million synthetic articles and on the real samples.

The synthetic articles are real label sets, redrawn and partly shuffled, with real titles for texts. Each study year has
a dump of its own, and the last dump holds all ten years again, so that `explain` has re-indexing to look at.
"""

import argparse
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.processes import DATA, SHARED_DATA, python, sample_files
from benchmarks.processes import meshdb as timed

YEARS = range(2010, 2020)
ONE = "descriptor = 'Base Sequence'"
TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"
COMMANDS = [
    ["--help"],
    ["sql", "SELECT 1"],
    ["sql", f"FROM descriptor_usage WHERE {ONE}"],
    ["sql", "FROM neighbors('Base Sequence', 2016) LIMIT 10"],
    ["sql", f"SELECT year, count(*) FROM headings WHERE {ONE} GROUP BY year"],
    ["sql", f"FROM cooccurrence_sets WHERE {ONE}"],
    ["sql", "FROM year_sizes"],
    ["drift"],
    ["sql", f"FROM drift_alerts WHERE {ONE}"],
    ["explain", "Base Sequence"],
    ["explain", "Humans"],
    ["train", "--classifier", "linear", "--sample", "20000"],
    ["predict", "--sample", "20000"],
    ["sql", f"FROM f1_deltas WHERE {ONE}"],
    ["status"],
    ["config", "min_f1=0.1"],
    ["sql", "SELECT sum(len(sentences(abstract))) FROM (FROM texts LIMIT 10000)"],
    ["sql", "SELECT sum(len(predict(abstract))) FROM (FROM texts LIMIT 10000)"],
    ["verify"],
]
SLOW_COMMANDS = [
    ["drift"],
    ["report", "--output", DATA / "report.html"],
    ["export", DATA / "export"],
    ["embed", "--encoder", TINY_BERT, "--years", "2013"],
    ["search", "gene expression in tumours"],
]
FROM_PYTHON = f'import meshdb, sys; meshdb.open(sys.argv[1]).sql("FROM descriptor_usage WHERE {ONE}")'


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
    db, rng = meshdb.open(warehouse), np.random.default_rng(0)
    db.load(sample_files().glob("desc*.xml.gz"))
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        for place, year in enumerate(YEARS):
            sets = synthetic_year(label_sets, rng, articles)
            headings = pa.LargeListArray.from_arrays(sets.indptr, names.gather(sets.indices).to_arrow())
            dump = Path(scratch) / "dump.json"
            pl.DataFrame(
                {"meshMajor": headings, "title": titles.gather(rng.integers(len(titles), size=articles))}
            ).with_columns(
                pmid=pl.int_range(pl.len()) + place * articles + 1, year=year, abstractText=pl.col("title")
            ).write_ndjson(dump)
            for mesh_year in {year + 1 if year >= 2013 else 2020, 2020}:
                db.load(dump, mesh_year=mesh_year)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", choices=["samples", "large"])
    parser.add_argument("--articles", type=int, default=500_000, help="a year, in the large warehouse")
    parser.add_argument("--slow", action="store_true", help="also the report, the export and the embeddings")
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
    print(f"{python('-c', FROM_PYTHON, warehouse)}  Python: import, open and query")
    for command in COMMANDS + SLOW_COMMANDS * options.slow:
        print(f"{timed(warehouse, *command)}  {' '.join(map(str, command))}", flush=True)


if __name__ == "__main__":
    main()
