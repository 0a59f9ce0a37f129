CREATE OR REPLACE TEMP TABLE released_texts AS
SELECT pmid, text_id FROM records WHERE snapshot_id = $snapshot_id
UNION ALL
SELECT pmid, text_id FROM shadowed_records WHERE snapshot_id = $snapshot_id;

CREATE OR REPLACE TEMP TABLE changed_parts AS SELECT part FROM parts WHERE snapshot_id = $snapshot_id;

UPDATE settings SET snapshot = NULL
WHERE snapshot = (SELECT snapshot FROM stored_snapshots WHERE snapshot_id = $snapshot_id);
DELETE FROM records WHERE snapshot_id = $snapshot_id;
DELETE FROM shadowed_records WHERE snapshot_id = $snapshot_id;
DELETE FROM labels WHERE snapshot_id = $snapshot_id;
DELETE FROM stored_files WHERE snapshot_id = $snapshot_id;
DELETE FROM stored_snapshots WHERE snapshot_id = $snapshot_id;
