INSERT INTO stored_snapshots
SELECT (SELECT coalesce(max(snapshot_id), 0) + 1 FROM stored_snapshots), $snapshot, $kind, $mesh_year
WHERE $snapshot IS NOT NULL AND $snapshot NOT IN (SELECT snapshot FROM stored_snapshots);

-- A snapshot with one file of a dump is a dump, whichever file came first.
UPDATE stored_snapshots
SET kind = CASE WHEN $kind = 'dump' THEN 'dump' ELSE kind END, mesh_year = coalesce(mesh_year, $mesh_year)
WHERE snapshot = $snapshot;

INSERT INTO stored_files
VALUES (
    $file_id, $file, $format, $digest, $options, (SELECT snapshot_id FROM stored_snapshots WHERE snapshot = $snapshot),
    $mesh_year, $file_number, $records
);
