-- One row per descriptor that is among the kept ranks (drop_top, keep_top) in every study year.
CREATE VIEW study_descriptors AS
SELECT descriptor, ui FROM study_descriptor_ids ORDER BY descriptor;
