-- One row per indexed article of each publication year's subset, with its label ids.
CREATE VIEW year_records AS
SELECT part, year, pmid, text_id, labels, major_labels, indexing_method, completed
FROM records
SEMI JOIN year_parts USING (part)
ANTI JOIN skipped_records USING (part, pmid)
WHERE len(labels) > 0;
