-- One row: a digest of the study years' articles and of their descriptors' names.
CREATE VIEW study_inputs AS
SELECT md5(coalesce(string_agg(digest, ' ' ORDER BY year), '')) AS digest FROM study_parts;
