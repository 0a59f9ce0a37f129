-- One row per frequent name without a UI that one snapshot uses and the next by MeSH year does not use at all.
-- snapshot: The last snapshot that uses the name.
-- next_snapshot: The one that lacks it.
-- mesh_year: The MeSH year of the one that lacks it. That release, or a later one, tells whether it was renamed.
-- articles: Articles that carry it in the last snapshot that uses it.
CREATE VIEW possible_renames AS
WITH steps AS MATERIALIZED (
    SELECT
        snapshot_id, snapshot, lead(snapshot_id) OVER by_year AS next_id, lead(snapshot) OVER by_year AS next_snapshot,
        lead(mesh_year) OVER by_year AS next_year
    FROM stored_snapshots
    WHERE mesh_year IS NOT NULL
    WINDOW by_year AS (PARTITION BY kind ORDER BY mesh_year, snapshot)
    QUALIFY next_year > mesh_year
),
spelled AS MATERIALIZED (
    SELECT snapshot_id, label_id, descriptor_id, descriptor, label_descriptors.ui
    FROM labels
    JOIN label_descriptors USING (label_id)
),
vanished AS (
    SELECT snapshot_id, snapshot, next_id, next_snapshot, next_year, label_id, descriptor
    FROM steps
    JOIN spelled USING (snapshot_id)
    ANTI JOIN (SELECT snapshot_id AS next_id, descriptor_id FROM spelled) USING (next_id, descriptor_id)
    WHERE ui IS NULL
),
sizes AS (SELECT snapshot_id, sum(indexed_articles) AS size FROM parts GROUP BY snapshot_id)
SELECT descriptor, NULL::VARCHAR AS ui, snapshot, next_snapshot, next_year AS mesh_year, sum(articles)::BIGINT AS articles
FROM vanished
JOIN label_counts USING (label_id)
JOIN sizes AS earlier USING (snapshot_id)
JOIN sizes AS later ON later.snapshot_id = next_id
GROUP BY descriptor, snapshot, next_snapshot, next_year, earlier.size, later.size
-- Frequent enough that chance would not leave it out of the next snapshot.
HAVING sum(articles) * least(1, later.size / earlier.size) >= 10
ORDER BY articles DESC, descriptor, snapshot;
