-- One row per study year: its part, and a digest of all that the study's co-occurrence counts are made from.
CREATE VIEW counted_parts AS
SELECT
    part,
    md5(concat_ws(
        ' ', string_agg(year || digest, ' ') OVER every_year, drop_top, keep_top, neighbors, settings.snapshot, views_digest
    )) AS inputs
FROM study_parts, settings, warehouse_format
WINDOW every_year AS (ORDER BY year ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);
