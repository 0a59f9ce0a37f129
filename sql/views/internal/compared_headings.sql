-- One row per two years compared, article of either and descriptor that it carries.
-- Nothing here is materialised, so that a filter on the descriptor and the years is applied first.
CREATE VIEW compared_headings AS
WITH spans AS (
    SELECT year_from, year_to FROM year_pairs
    UNION
    SELECT year_from, year_to FROM current_findings
),
sides AS (SELECT year_from, year_to, part FROM spans JOIN year_parts ON year IN (year_from, year_to))
SELECT year_from, year_to, descriptor, ui, year, pmid, text_id, label_id, labels, major_labels
FROM (
    SELECT year_from, year_to, year, pmid, text_id, labels, major_labels, unnest(labels) AS label_id
    FROM year_records
    JOIN sides USING (part)
)
JOIN label_descriptors USING (label_id);
