-- One row per indexed article of each study year, with its label ids.
CREATE VIEW study_records AS
FROM year_records SEMI JOIN study_parts USING (part);
