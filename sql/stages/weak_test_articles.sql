-- Makes `test_articles`: the newer snapshot's articles that the older lacks, or all of a single snapshot, each with the
-- positions of the `targets` (position, ui, divide) that it carries. A target is tested only from its divide on.
CREATE OR REPLACE TEMP TABLE test_articles AS
WITH unseen AS NOT MATERIALIZED (
    FROM (FROM indexed_records WHERE snapshot = $test_snapshot)
    ANTI JOIN (SELECT pmid FROM indexed_records WHERE snapshot = $snapshot AND $snapshot <> $test_snapshot) USING (pmid)
    WHERE (SELECT min(coalesce(divide, 0)) FROM targets) <= coalesce(indexed_in, 0)
),
carried AS (
    SELECT pmid, list(position) AS positions
    FROM (SELECT pmid, indexed_in, unnest(labels) AS label_id FROM unseen)
    JOIN (SELECT label_id, position, divide FROM targets JOIN label_descriptors USING (ui)) USING (label_id)
    WHERE divide IS NULL OR indexed_in >= divide
    GROUP BY pmid
)
SELECT pmid, text_id, coalesce(indexed_in, 0) AS indexed_in, coalesce(positions, []) AS positions
FROM unseen
LEFT JOIN carried USING (pmid);
