-- articles of snapshot {subject} whose text is gone
-- meshdb drop snapshot {subject}, then load its files again
SELECT snapshot, count(*)
FROM records
ANTI JOIN texts USING (pmid, text_id)
JOIN stored_snapshots USING (snapshot_id)
GROUP BY snapshot;
