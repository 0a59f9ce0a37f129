DELETE FROM release_descriptors WHERE release = $release;
DELETE FROM release_supplements WHERE release = $release;
DELETE FROM stored_files WHERE snapshot_id IS NULL AND mesh_year = $release;
