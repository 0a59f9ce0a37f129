-- One row per loaded file and set of options.
-- digest: XXH3-128 of the file's bytes.
-- records: Records in the file, repeats and deletions included.
CREATE VIEW files AS
SELECT file, format, snapshot, stored_files.mesh_year, options, records, digest
FROM stored_files
LEFT JOIN stored_snapshots USING (snapshot_id)
ORDER BY stored_files.mesh_year, snapshot, file, options;
