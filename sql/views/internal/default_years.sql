-- One row: the study years that hold while the years setting is unset.
-- They are the seven before the newest dump's MeSH year, or else the last seven that have articles, less any at
-- either end with under a tenth of the median year's articles.
CREATE VIEW default_years AS
WITH served AS (
    SELECT year, indexed_articles, max(mesh_year) FILTER (kind = 'dump') OVER () AS source_year
    FROM year_parts
    WHERE kind = 'collection' OR year < mesh_year
),
newest AS (
    SELECT max(mesh_year) AS dump_year
    FROM stored_snapshots, settings
    WHERE kind = 'dump' AND settings.snapshot IS NULL
),
dated AS (
    SELECT year, indexed_articles, max(year) OVER () AS last_served, greatest(dump_year, source_year) - 1 AS last_due
    FROM served, newest
),
recent AS (
    SELECT year, indexed_articles, median(indexed_articles) OVER () AS usual
    FROM dated
    WHERE year > CASE WHEN last_served > last_due - 7 THEN last_due ELSE last_served END - 7
)
SELECT min(year) AS first_year, max(year) AS last_year FROM recent WHERE indexed_articles >= usual / 10;
