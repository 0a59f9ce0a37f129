-- One row per snapshot: a state of MEDLINE's indexing, as loaded.
-- articles: Articles in the snapshot, with or without a year or headings.
-- first_year: The earliest publication year loaded.
-- last_year: The latest publication year loaded.
CREATE VIEW snapshots AS
SELECT
    snapshot, kind, mesh_year,
    coalesce(sum(articles), 0)::BIGINT AS articles,
    coalesce(sum(articles) FILTER (year IS NULL), 0)::BIGINT AS without_year,
    coalesce(sum(articles - indexed_articles), 0)::BIGINT AS without_headings,
    min(year) AS first_year,
    max(year) AS last_year
FROM stored_snapshots
LEFT JOIN parts USING (snapshot_id)
GROUP BY snapshot, kind, mesh_year
ORDER BY mesh_year, snapshot;
