"""A BioASQ dump into DuckDB: meshdb beside json.load and pandas. Then a second snapshot of it."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.processes import DATA, large_dump, meshdb, python, typical

WITH_PANDAS = """
import json, sys, duckdb, pandas
with open(sys.argv[1], encoding="cp1252") as file:
    articles = pandas.DataFrame(json.load(file)["articles"])
with duckdb.connect(sys.argv[2]) as connection:
    connection.execute("CREATE TABLE stored AS FROM articles")
"""


def megabytes(file: Path) -> str:
    return f"{file.stat().st_size / 1e6:6.0f} MB on disk"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=2_000_000)
    parser.add_argument("--runs", type=int, default=1)
    options = parser.parse_args()
    dump = large_dump(options.articles)
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        warehouse, theirs = Path(scratch, "warehouse"), Path(scratch, "pandas.duckdb")
        ours, alternative = [], []
        for _ in range(options.runs):
            theirs.unlink(missing_ok=True)
            shutil.rmtree(warehouse, ignore_errors=True)
            alternative.append(python("-c", WITH_PANDAS, dump, theirs))
            ours.append(meshdb(warehouse, "load", dump))
        print(f"{options.articles:,} articles, median of {options.runs}")
        print(f"{'json.load, pandas, DuckDB':28}{typical(alternative)} {megabytes(theirs)}")
        print(f"{'meshdb load':28}{typical(ours)} {megabytes(warehouse / 'mesh.duckdb')}")
        print(f"{typical(alternative).seconds / typical(ours).seconds:.2f} times as fast", flush=True)
        cost = meshdb(warehouse, "load", f"{dump}=2021")
        print(f"{'again as MeSH 2021':28}{cost} {megabytes(warehouse / 'mesh.duckdb')}")


if __name__ == "__main__":
    main()
