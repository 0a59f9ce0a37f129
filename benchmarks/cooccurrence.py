"""The paper's co-occurrence study: meshdb's view beside a tight scipy script that reads Parquet.

`load` keeps the neighbour sets of a study this large, so the view is also timed on a copy that has to count them.
"""

import argparse
import shutil
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow.parquet as pq
from scipy.sparse import csr_array

import meshdb
from benchmarks.processes import DATA, large_dump

DRIFT = "SELECT year_to, descriptor, new_neighbors FROM cooccurrence_drift"
# The script is handed the year subsets ready-made, once with names and once with integer codes in name order.
SUBSETS = """
COPY (
    SELECT year, list({item}) AS mesh
    FROM headings
    SEMI JOIN year_articles USING (snapshot, year, pmid)
    JOIN (SELECT descriptor, (row_number() OVER (ORDER BY descriptor) - 1)::INTEGER AS code FROM descriptors)
        USING (descriptor)
    GROUP BY year, pmid
    ORDER BY year
) TO '{path}'
"""


def with_scipy(path: Path, names: np.ndarray | None) -> list[tuple[int, str, int]]:
    table = pq.read_table(path, read_dictionary=["mesh.list.element"])
    lists = table["mesh"].combine_chunks()
    if names is None:
        names = lists.values.dictionary.to_numpy(zero_copy_only=False)
        codes, by_name = lists.values.indices.to_numpy(), np.argsort(np.argsort(names))
    else:
        codes, by_name = lists.values.to_numpy(), np.arange(len(names))
    carried = csr_array((np.ones(len(codes), np.int32), codes, lists.offsets.to_numpy()), (len(lists), len(names)))
    years, starts = np.unique(table["year"].to_numpy(), return_index=True)
    subsets = [carried[start:end] for start, end in pairwise([*starts, len(lists)])]
    kept = [np.lexsort((by_name, -np.bincount(each.indices, minlength=len(names))))[10:310] for each in subsets]
    study = np.array(sorted(set.intersection(*map(set, kept)), key=by_name.__getitem__))
    sets = []
    for subset in subsets:
        narrow = subset[:, study]
        shared = (narrow.T @ narrow).toarray()
        np.fill_diagonal(shared, 0)
        sets.append(
            [
                set(top[row[top] > 0])
                for row, top in zip(shared, np.argsort(-shared, kind="stable")[:, :10], strict=True)
            ]
        )
    return [
        (int(year), name, len(new - old))
        for year, (before, after) in zip(years[1:], pairwise(sets), strict=True)
        for name, old, new in zip(names[study], before, after, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1_000_000)
    articles = parser.parse_args().articles
    db = meshdb.open(DATA / f"warehouse-{articles}")
    db.load(large_dump(articles))
    names = db.sql("SELECT descriptor FROM descriptors")["descriptor"].to_numpy()
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:
        for item in ("descriptor", "code"):
            db.sql(SUBSETS.format(item=item, path=Path(scratch, f"{item}.parquet")))
        counting = meshdb.open(shutil.copytree(db.warehouse.folder, Path(scratch, "counting")))
        counting.sql("DELETE FROM kept_neighbor_sets", write=True)
        contenders = {
            "meshdb": lambda: db.sql(DRIFT).rows(),
            "meshdb, nothing kept": lambda: counting.sql(DRIFT).rows(),
            "scipy, from names": lambda: with_scipy(Path(scratch, "descriptor.parquet"), None),
            "scipy, from codes": lambda: with_scipy(Path(scratch, "code.parquet"), names),
        }
        seconds, results = {name: [] for name in contenders}, []
        for _ in range(5):
            for name, run in contenders.items():
                started = time.perf_counter()
                results.append(run())
                seconds[name].append(time.perf_counter() - started)
    assert all(result == results[0] for result in results), "the answers differ"
    print(f"{articles:,} articles, {len(results[0]):,} equal rows, median of 5")
    for name, own in seconds.items():
        print(f"{name:22}{median(own):6.2f} s   {median(own) / median(seconds['meshdb']):.2f} times meshdb's")


if __name__ == "__main__":
    main()
