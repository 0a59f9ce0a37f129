"""Any descriptor's closest neighbours, year by year. For all at once, a sparse product is far quicker than a join."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from meshdb.drift.counts import incidence
from meshdb.warehouse import Session

MOST_NEIGHBORS = 5
_MOST_YEARS = 10
_SCHEMA = pl.Schema({"descriptor": pl.String(), "year": pl.Int32(), "neighbor": pl.String(), "share": pl.Float64()})


def top_neighbors(session: Session, descriptor: str | None) -> pl.DataFrame:
    """Of one descriptor or of all, in the last study years, closest first. `share` is of the descriptor's articles."""
    years = session.column("SELECT year FROM study_years")[-_MOST_YEARS:]
    frames = (pl.DataFrame(list(_of_year(session, year, descriptor)), _SCHEMA, orient="row") for year in years)
    return pl.concat([pl.DataFrame(schema=_SCHEMA), *frames])


def _of_year(session: Session, year: int, descriptor: str | None) -> Iterator[tuple[str, int, str, float]]:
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
    articles = incidence(carried["labels"], column_of_label, len(used))

    names, uses, is_telling = used["descriptor"].to_list(), used["articles"].to_list(), used["is_telling"].to_numpy()
    asked = [column for column, name in enumerate(names) if descriptor in (None, name)]
    shared = articles.T.tocsr()[asked] @ articles
    for row, own in enumerate(asked):
        span = slice(shared.indptr[row], shared.indptr[row + 1])
        others, counts = shared.indices[span], shared.data[span]
        kept = (counts > 1) & is_telling[others] & (others != own)
        order = others[kept] - counts[kept].astype(np.int64) * len(names)  # ties break by name
        for negated_count, other in (divmod(int(key), len(names)) for key in np.sort(order)[:MOST_NEIGHBORS]):
            yield names[own], year, names[other], -negated_count / uses[own]
