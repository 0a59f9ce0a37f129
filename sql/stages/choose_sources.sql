-- Marks the part that each year is studied from: that of the earliest later dump, the larger of two. Without a
-- dump, the largest collection serves; if it states a MeSH year, so do the others that state one.
CREATE OR REPLACE TEMP TABLE default_parts AS
WITH sizes AS (
    SELECT snapshot_id, snapshot, kind, mesh_year, sum(indexed_articles) AS size
    FROM stored_snapshots
    JOIN parts USING (snapshot_id)
    WHERE year IS NOT NULL AND indexed_articles > 0
    GROUP BY ALL
),
leader AS (FROM sizes ORDER BY kind = 'dump' DESC, size DESC, snapshot LIMIT 1),
sources AS (
    SELECT sizes.*
    FROM sizes, leader
    WHERE sizes.snapshot_id = leader.snapshot_id
        OR (sizes.kind = leader.kind AND sizes.mesh_year IS NOT NULL AND leader.mesh_year IS NOT NULL)
)
SELECT part
FROM parts
JOIN sources USING (snapshot_id)
WHERE indexed_articles > 0 AND year IS NOT NULL AND (kind = 'collection' OR year < mesh_year)
QUALIFY row_number() OVER (
    PARTITION BY year ORDER BY year < mesh_year DESC, abs(mesh_year - year), size DESC, snapshot
) = 1;

UPDATE parts SET is_default = part IN (FROM default_parts);

DELETE FROM redated_records;
INSERT INTO redated_records
WITH served AS NOT MATERIALIZED (
    FROM records
    SEMI JOIN default_parts USING (part)
    WHERE (SELECT count(DISTINCT part // 10000) FROM default_parts) > 1
),
repeated AS (SELECT pmid, min(year) AS first_year FROM served WHERE len(labels) > 0 GROUP BY pmid HAVING count(*) > 1)
SELECT part, pmid, labels FROM served JOIN repeated USING (pmid) WHERE year > first_year AND len(labels) > 0;

-- The digest changes whenever the part's rows or its descriptors' names may have.
UPDATE parts
SET digest = md5(concat_ws(' ', files.digest, names.digest, parts.year, (
    SELECT bit_xor(md5_number_lower(pmid::VARCHAR)) FROM redated_records WHERE redated_records.part = parts.part
)))
FROM (
    SELECT snapshot_id, string_agg(digest || options, ' ' ORDER BY digest, options) AS digest
    FROM stored_files
    GROUP BY snapshot_id
) AS files
LEFT JOIN (
    SELECT snapshot_id, sum(md5_number_lower(concat_ws('|', name, descriptor, label_descriptors.ui))) AS digest
    FROM labels
    JOIN label_descriptors USING (label_id)
    GROUP BY snapshot_id
) AS names USING (snapshot_id)
WHERE parts.snapshot_id = files.snapshot_id;
