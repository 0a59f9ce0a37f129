"""Every descriptor's history, packed small enough to travel inside the page."""

import base64
import gzip
from typing import Any

import msgspec
import polars as pl

from meshdb.publish.neighbors import MOST_NEIGHBORS, top_neighbors
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import stage_sql

Columns = dict[str, list[Any]]

_LISTED = """
CREATE TEMP TABLE listed AS
SELECT (row_number() OVER (ORDER BY lower(descriptor), descriptor) - 1)::INTEGER AS id, descriptor, ui, introduced
FROM descriptors
"""
# Each gives rows in the order of `id`, and shares as whole numbers, since both compress well.
_TABLES = {
    "descriptors": """
        SELECT descriptor AS name, ui, introduced, coalesce(articles, 0)::BIGINT AS articles,
            coalesce(is_stable, false) AS stable
        FROM listed
        LEFT JOIN (SELECT descriptor, sum(articles) AS articles FROM descriptor_counts GROUP BY ALL) USING (descriptor)
        LEFT JOIN (
            SELECT descriptor, bool_or(status = 'stable') AS is_stable
            FROM drift_tests WHERE signal <> 'f1' GROUP BY ALL
        ) USING (descriptor)
        ORDER BY id""",
    "usage": f"""
        SELECT coalesce(used.articles, 0) AS articles
        FROM listed CROSS JOIN ({stage_sql("charted_years")}) AS years
        LEFT JOIN descriptor_usage AS used USING (descriptor, year)
        ORDER BY id, year""",
    "years": stage_sql("charted_years"),
    "f1": """
        SELECT id, model, year, round(100 * f1)::INTEGER AS f1, round(100 * f1_low)::INTEGER AS low,
            round(100 * f1_high)::INTEGER AS high
        FROM f1_intervals JOIN listed USING (descriptor) ORDER BY id, model, year""",
    "changes": """
        SELECT id, release, change, CASE WHEN change IN ('renamed', 'moved') THEN before END AS before,
            CASE WHEN length(after) > 200 THEN left(after, 200) || '…' ELSE after END AS after
        FROM descriptor_changes JOIN listed USING (descriptor) ORDER BY id, release, change""",
    "hosts": """
        SELECT DISTINCT own.id, older.id AS host
        FROM hosts JOIN listed AS own USING (descriptor) JOIN listed AS older ON older.descriptor = host
        ORDER BY ALL""",
    "examples": """
        WITH best AS (
            SELECT descriptor, pmid, min(snapshot) AS snapshot FROM weak_labels GROUP BY descriptor, pmid
            QUALIFY row_number() OVER (PARTITION BY descriptor ORDER BY count(*) DESC, max(score) DESC, pmid) <= 3
        )
        SELECT id, pmid, year, title
        FROM best JOIN listed USING (descriptor) JOIN stored_snapshots USING (snapshot)
        JOIN records USING (snapshot_id, pmid) JOIN texts USING (pmid, text_id)
        ORDER BY id, pmid""",
}


def descriptor_ids(session: Session) -> dict[str, int]:
    session.execute(_LISTED)
    return dict(session.rows("SELECT descriptor, id FROM listed"))


def packed_histories(session: Session, ids: dict[str, int], alerts: pl.DataFrame, most_bytes: int) -> str:
    """Gzipped JSON in base64. Neighbours are the bulk of it, so fewer are kept where all would not fit."""

    def numbered(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(ids, return_dtype=pl.Int32)

    frames = {name: session.frame(query) for name, query in _TABLES.items()}
    frames["alerts"] = alerts.with_columns(id=numbered("descriptor")).drop("descriptor").sort("id", "rank")
    tables = {name: _columns(frame) for name, frame in frames.items()}
    neighbors = top_neighbors(session, None).select(
        "year",
        id=numbered("descriptor"),
        neighbor=numbered("neighbor"),
        percent=(100 * pl.col("share")).round().cast(pl.Int32),
    )
    for most in range(MOST_NEIGHBORS, -1, -1):
        kept = neighbors.filter(pl.int_range(pl.len()).over("id", "year") < most).sort("id", "neighbor", "year")
        encoded = msgspec.json.encode(tables | {"neighbors": _columns(kept)})
        packed = base64.b64encode(gzip.compress(encoded, 6, mtime=0)).decode()
        if len(packed) <= most_bytes:
            break
    return packed


def _columns(frame: pl.DataFrame) -> Columns:
    return frame.to_dict(as_series=False)
