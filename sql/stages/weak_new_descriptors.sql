-- The descriptors introduced in a period, or the $requested ones. Of two snapshots, the older must not use them.
WITH used_before AS (
    SELECT ui
    FROM label_counts
    JOIN parts USING (part)
    JOIN stored_snapshots USING (snapshot_id)
    JOIN label_descriptors USING (label_id)
    WHERE snapshot = $snapshot AND $snapshot <> $test_snapshot AND ui IS NOT NULL
)
SELECT
    (row_number() OVER (ORDER BY descriptor) - 1)::INTEGER AS position, ui,
    CASE WHEN $snapshot = $test_snapshot THEN release END AS divide
FROM newest_names
LEFT JOIN introductions USING (ui)
WHERE list_contains($requested::VARCHAR[], ui)
    OR (len($requested::VARCHAR[]) = 0 AND release BETWEEN $old_year AND $new_year AND ui NOT IN (FROM used_before))
ORDER BY position;
