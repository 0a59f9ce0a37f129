-- One row per publication year: the size of its subset.
CREATE VIEW year_totals AS
WITH skipped AS (SELECT part, count(*) AS articles, sum(len(labels)) AS headings FROM skipped_records GROUP BY part)
SELECT
    year, part, snapshot, mesh_year,
    indexed_articles - coalesce(skipped.articles, 0) AS articles,
    (year_parts.headings - coalesce(skipped.headings, 0))::BIGINT AS headings
FROM year_parts
LEFT JOIN skipped USING (part);
