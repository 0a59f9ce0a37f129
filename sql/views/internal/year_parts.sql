-- One row per publication year: the part of a snapshot that it is read from.
CREATE VIEW year_parts AS
SELECT year, part, snapshot_id, stored_snapshots.snapshot, kind, mesh_year, indexed_articles, headings, digest
FROM parts
JOIN stored_snapshots USING (snapshot_id)
CROSS JOIN settings
WHERE year IS NOT NULL AND indexed_articles > 0 AND coalesce(stored_snapshots.snapshot = settings.snapshot, is_default);
