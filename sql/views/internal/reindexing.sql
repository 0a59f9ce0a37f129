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
    SELECT newest.year, earlier.snapshot_id AS own_id, earlier.pmid, earlier.labels || later.labels AS both_labels
    FROM newest
    JOIN records AS earlier USING (part)
    JOIN records AS later ON later.part = later_part AND later.pmid = earlier.pmid
    WHERE len(earlier.labels) > 0 AND len(later.labels) > 0
),
-- Each snapshot has label ids of its own.
marks AS (
    SELECT year, descriptor, ui, bool_or(snapshot_id = own_id) AS had, bool_or(snapshot_id <> own_id) AS has
    FROM (SELECT year, own_id, pmid, unnest(both_labels) AS label_id FROM twice)
    JOIN (FROM label_descriptors JOIN (SELECT label_id, snapshot_id FROM labels) USING (label_id)) USING (label_id)
    GROUP BY year, descriptor, ui, pmid
)
SELECT
    year, snapshot, later_snapshot, descriptor, ui,
    count(*) FILTER (had AND has) AS kept, count(*) FILTER (NOT has) AS lost, count(*) FILTER (NOT had) AS gained
FROM marks
JOIN newest USING (year)
GROUP BY ALL;
