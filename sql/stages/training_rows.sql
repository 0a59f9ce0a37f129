-- One row per article of a study year that has a study descriptor, in a seeded order that does not depend on
-- which other articles there are. A label's position is its place in `study_descriptors` by name.
WITH positions AS (
    SELECT label_id, position::INTEGER AS position
    FROM (SELECT descriptor_id, row_number() OVER (ORDER BY descriptor) - 1 AS position FROM study_descriptor_ids)
    JOIN label_descriptors USING (descriptor_id)
),
labelled AS (
    SELECT pmid, text_id, list_sort(list(position)) AS labels, md5($seed::VARCHAR || ':' || pmid) AS lot
    FROM (SELECT pmid, text_id, unnest(labels) AS label_id FROM study_records WHERE year = $year)
    JOIN positions USING (label_id)
    GROUP BY pmid, text_id
    ORDER BY lot
    LIMIT $sample
)
SELECT pmid, text_id, title, abstract, labels
FROM texts
JOIN labelled USING (pmid, text_id)
WHERE title IS NOT NULL OR abstract IS NOT NULL
ORDER BY lot;
