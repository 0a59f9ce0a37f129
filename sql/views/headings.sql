-- One row per snapshot, article and descriptor that NLM's indexing gave it.
CREATE VIEW headings AS
SELECT snapshot, pmid, year, descriptor, ui, list_contains(major_labels, label_id) AS is_major
FROM (SELECT snapshot_id, pmid, year, major_labels, unnest(labels) AS label_id FROM records)
JOIN label_descriptors USING (label_id)
JOIN stored_snapshots USING (snapshot_id);
