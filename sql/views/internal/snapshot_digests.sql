-- One row per snapshot: a digest of its files and of the vocabulary's, which is all that weak labels are made from.
CREATE VIEW snapshot_digests AS
SELECT snapshot, md5(string_agg(digest || options, ' ' ORDER BY digest, options)) AS digest
FROM stored_snapshots
JOIN stored_files ON stored_files.snapshot_id IS NULL OR stored_files.snapshot_id = stored_snapshots.snapshot_id
GROUP BY snapshot;
