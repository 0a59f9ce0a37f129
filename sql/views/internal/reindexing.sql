-- One row per year and descriptor: what the newest later dump did to it, on the articles that the year's own has too.
CREATE VIEW reindexing AS
WITH newest AS NOT MATERIALIZED (
    SELECT own.year, own.part, own.snapshot, parts.part AS later_part, later.snapshot AS later_snapshot
    FROM year_parts AS own
    JOIN parts USING (year)
    JOIN stored_snapshots AS later ON later.snapshot_id = parts.snapshot_id
    WHERE later.kind = 'dump' AND later.mesh_year > own.mesh_year
    QUALIFY row_number() OVER (PARTITION BY own.year ORDER BY later.mesh_year DESC, later.snapshot) = 1
),
twice AS (
    SELECT newest.year, snapshot, later_snapshot, earlier.pmid, earlier.labels AS before, later.labels AS after
    FROM newest
    JOIN records AS earlier USING (part)
    JOIN records AS later ON later.part = later_part AND later.pmid = earlier.pmid
    WHERE len(earlier.labels) > 0 AND len(later.labels) > 0
),
-- Each snapshot has label ids of its own.
marks AS (
    SELECT
        year, snapshot, later_snapshot, descriptor, ui,
        bool_or(list_contains(before, label_id)) AS had, bool_or(list_contains(after, label_id)) AS has
    FROM (SELECT *, unnest(before || after) AS label_id FROM twice)
    JOIN label_descriptors USING (label_id)
    GROUP BY year, snapshot, later_snapshot, descriptor, ui, pmid
)
SELECT
    year, snapshot, later_snapshot, descriptor, ui,
    count(*) FILTER (had AND has) AS kept, count(*) FILTER (NOT has) AS lost, count(*) FILTER (NOT had) AS gained
FROM marks
GROUP BY ALL;
