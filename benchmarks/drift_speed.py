"""Time and memory of `drift` over every descriptor, and of `explain`, beside the published rule over 300.

python -m benchmarks.drift_speed --releases DIR [--articles 500000] [--warehouse DIR]

The articles are synthetic: real label sets, redrawn and partly shuffled, under real titles. Each of seven dumps
holds one year, and the last holds all seven again, so that `explain` has re-indexing to look at.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

import meshdb
from benchmarks.drift_plants import read_label_sets, synthetic_year

YEARS = range(2013, 2020)
EXPLAINED = ["Base Sequence", "Neoplasms", "Humans"]


def build(warehouse: Path, data: Path, releases: Path, articles: int) -> None:
    label_sets, uis = read_label_sets(data / "medline" / "bioasq_gold_labels.parquet")
    vocabulary = pl.read_parquet(data / "mesh" / "releases.parquet", columns=["release", "ui", "name"]).sort("release")
    names = pl.Series(uis).replace(dict(vocabulary.filter(pl.col("release") <= 2014)["ui", "name"].iter_rows()))
    titles = pl.read_parquet(data / "medline" / "articles.parquet", columns=["title"])["title"]
    db, rng = meshdb.open(warehouse), np.random.default_rng(0)
    db.load(sorted(releases.glob("desc*.xml.gz")))
    with tempfile.TemporaryDirectory() as scratch:
        for place, year in enumerate(YEARS):
            sets = synthetic_year(label_sets, rng, articles)
            headings = pa.LargeListArray.from_arrays(sets.indptr, names.gather(sets.indices).to_arrow())
            dump = Path(scratch) / "dump.json"
            pl.DataFrame(
                {"meshMajor": headings, "title": titles.gather(rng.integers(len(titles), size=articles))}
            ).with_columns(
                pmid=pl.int_range(pl.len()) + place * articles + 1, year=year, abstractText=pl.lit("Synthetic.")
            ).write_ndjson(dump)
            for mesh_year in {year + 1, YEARS[-1] + 1}:
                db.load(dump, mesh_year=mesh_year)


def measure(warehouse: Path, *words: str) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-c", "from meshdb.commands import main; main()", "--warehouse", str(warehouse), *words]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"meshdb {' '.join(words)} failed")
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"| {' '.join(words)} | {seconds:.1f} | {cpu:.1f} | {usage.ru_maxrss / 1e6:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--releases", type=Path, required=True, help="a folder of desc2013.xml.gz and so on")
    parser.add_argument("--articles", type=int, default=500_000, help="a year")
    parser.add_argument("--warehouse", type=Path, help="a folder to keep the synthetic warehouse in, for next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        warehouse = options.warehouse or Path(scratch)
        if not (warehouse / "mesh.duckdb").exists():
            # A child's peak memory starts from its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as builder:
                builder.submit(build, warehouse, options.data, options.releases, options.articles).result()
        meshdb.open(warehouse).sql("DELETE FROM runs WHERE stage = 'alerts'", write=True)
        print("| meshdb | seconds | CPU seconds | peak GB |\n| --- | --- | --- | --- |")
        measure(warehouse, "sql", "SELECT count(*) FROM cooccurrence_drift WHERE is_outlier")
        measure(warehouse, "drift")
        for descriptor in EXPLAINED:
            measure(warehouse, "explain", descriptor)
        print(
            meshdb.open(warehouse).sql("SELECT signal, count(*) AS alerts FROM drift_alerts GROUP BY ALL ORDER BY ALL")
        )


if __name__ == "__main__":
    main()
