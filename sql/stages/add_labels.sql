-- Stores those of `coded_labels` that the `staged` records are the first to use.
INSERT INTO labels (label_id, snapshot_id, name, ui)
SELECT label_id, $snapshot_id, name, ui FROM coded_labels WHERE label_id > $last_stored AND label_id <= $last_staged;

UPDATE labels SET mesh_year = stored_snapshots.mesh_year
FROM stored_snapshots
WHERE labels.snapshot_id = stored_snapshots.snapshot_id AND labels.mesh_year IS DISTINCT FROM stored_snapshots.mesh_year;
