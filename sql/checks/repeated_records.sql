-- PMIDs that snapshot {subject} holds twice
-- meshdb drop snapshot {subject}, then load its files again
SELECT snapshot, count(*) - count(DISTINCT pmid) FROM records JOIN stored_snapshots USING (snapshot_id) GROUP BY snapshot;
