-- One row per study descriptor, with its internal id.
CREATE VIEW study_descriptor_ids AS
SELECT descriptor_id, descriptor, ui
FROM ranked_descriptors
WHERE is_frequent
GROUP BY descriptor_id, descriptor, ui
HAVING count(*) = (SELECT count(*) FROM study_parts);
