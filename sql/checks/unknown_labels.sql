-- labels that snapshot {subject} uses and does not spell
-- meshdb drop snapshot {subject}, then load its files again
SELECT snapshot, count(*)
FROM (SELECT DISTINCT snapshot_id, unnest(labels) AS label_id FROM records)
ANTI JOIN labels USING (snapshot_id, label_id)
JOIN stored_snapshots USING (snapshot_id)
GROUP BY snapshot;
