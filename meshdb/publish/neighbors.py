"""Any descriptor's closest neighbours, year by year. For all at once, a sparse product is far quicker than a join."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from meshdb.drift.counts import incidence
from meshdb.threads import usable_threads
from meshdb.warehouse import Session

MOST_NEIGHBORS = 5
_MOST_YEARS = 10
_YEARS_AT_ONCE = 2  # a year's product uses one core, and much memory
_SCHEMA = pl.Schema({"descriptor": pl.String(), "year": pl.Int32(), "neighbor": pl.String(), "share": pl.Float64()})


def top_neighbors(session: Session, descriptor: str | None) -> pl.DataFrame:
    """Of one descriptor or of all, in the last study years, closest first. `share` is of the descriptor's articles."""
    years = session.column("SELECT year FROM study_years")[-_MOST_YEARS:]
    read = {year: _read_year(session, year) for year in years}
    with ThreadPoolExecutor(min(_YEARS_AT_ONCE, usable_threads())) as pool:
        frames = pool.map(lambda year: _closest(year, *read[year], descriptor), years)
        return pl.concat([pl.DataFrame(schema=_SCHEMA), *frames])


def _read_year(session: Session, year: int) -> tuple[pl.DataFrame, csr_array]:
    """The year's descriptors in the order of their names, and its articles by those."""
    # The most used descriptors are everybody's neighbours, and tell nothing.
    used = session.frame(
        "SELECT descriptor, articles, rank > drop_top AS is_telling, list(label_id) AS label_ids "
        "FROM descriptor_counts JOIN label_descriptors USING (descriptor), settings "
        "WHERE year = ? AND label_id >= 0 GROUP BY ALL ORDER BY descriptor",
        [year],
    )
    labels = used.with_row_index("column").explode("label_ids")
    column_of_label = np.zeros(labels["label_ids"].to_numpy().max() + 1, np.int32)
    column_of_label[labels["label_ids"].to_numpy()] = labels["column"].to_numpy()
    carried = session.arrow(
        "SELECT labels FROM year_records SEMI JOIN (FROM year_parts WHERE year = ?) USING (part)", [year]
    )
    return used, incidence(carried["labels"], column_of_label, len(used))


def _closest(year: int, used: pl.DataFrame, articles: csr_array, descriptor: str | None) -> pl.DataFrame:
    asked = np.flatnonzero(used["descriptor"] == descriptor) if descriptor else np.arange(len(used))
    telling = np.flatnonzero(used["is_telling"])
    shared = (articles.T.tocsr()[asked] @ articles[:, telling]).tocoo()
    repeated = shared.data > 1
    pairs = pl.DataFrame(
        {"own": asked[shared.row[repeated]], "other": telling[shared.col[repeated]], "count": shared.data[repeated]}
    )
    closest = (
        pairs.filter(pl.col("own") != pl.col("other"))
        .sort("own", "count", "other", descending=[False, True, False])  # ties break by name
        .filter(pl.int_range(pl.len()).over("own") < MOST_NEIGHBORS)
    )
    own, other = used[closest["own"]], used[closest["other"]]
    columns = [own["descriptor"], [year] * len(own), other["descriptor"], closest["count"] / own["articles"]]
    return pl.DataFrame(dict(zip(_SCHEMA, columns, strict=True)), _SCHEMA)
