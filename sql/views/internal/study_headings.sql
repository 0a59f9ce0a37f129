-- One row per article of a study year and study descriptor that it carries.
CREATE VIEW study_headings AS
SELECT year, pmid, text_id, descriptor_id
FROM (SELECT year, pmid, text_id, unnest(labels) AS label_id FROM study_records)
JOIN study_label_ids USING (label_id);
