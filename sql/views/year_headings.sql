-- One row per indexed article of each study year and descriptor that NLM gave it: the truth behind every figure.
CREATE VIEW year_headings AS
SELECT year, pmid, descriptor, ui, list_contains(major_labels, label_id) AS is_major
FROM (SELECT year, pmid, major_labels, unnest(labels) AS label_id FROM study_records)
JOIN label_descriptors USING (label_id);
