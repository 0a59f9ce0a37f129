-- One row per two years compared, descriptor and each of two of its articles from either year.
-- Those with the neighbour of its context alert come first, then those of which it is a major topic.
CREATE VIEW example_articles AS
WITH alerted AS (
    SELECT year_from, year_to, alerts.descriptor, list(label_id) AS neighbor_labels
    FROM current_findings AS alerts
    JOIN label_descriptors ON label_descriptors.descriptor = neighbor
    WHERE status = 'changed'
    GROUP BY ALL
),
chosen AS (
    SELECT year_from, year_to, descriptor, ui, year, pmid, text_id
    FROM compared_headings
    LEFT JOIN alerted USING (year_from, year_to, descriptor)
    QUALIFY row_number() OVER (
        PARTITION BY year_from, year_to, descriptor, ui, year
        ORDER BY list_has_any(labels, neighbor_labels) DESC, list_contains(major_labels, label_id) DESC, md5(pmid::VARCHAR)
    ) <= 2
)
SELECT year_from, year_to, descriptor, ui, year, pmid, title FROM chosen LEFT JOIN texts USING (pmid, text_id);
