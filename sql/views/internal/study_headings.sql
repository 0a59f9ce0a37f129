-- One row per article of a study year and study descriptor that it carries.
CREATE VIEW study_headings AS
SELECT year, pmid, text_id, descriptor_id
FROM (SELECT year, pmid, text_id, unnest(labels) AS label_id FROM study_records)
JOIN (SELECT label_id, descriptor_id FROM label_descriptors SEMI JOIN study_descriptor_ids USING (descriptor_id))
    USING (label_id);
