-- One row per indexed article of each study year, with the snapshot that the year comes from.
CREATE VIEW year_articles AS
SELECT year, pmid, snapshot, indexing_method FROM study_records JOIN year_parts USING (part, year);
