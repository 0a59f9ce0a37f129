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
ranked AS (
    SELECT
        year_from, year_to, descriptor, ui, year,
        max_by(
            {'pmid': pmid, 'text_id': text_id},
            2e10 * coalesce(list_has_any(labels, neighbor_labels), false)::INTEGER
            + 1e10 * coalesce(list_contains(major_labels, label_id), false)::INTEGER
            + (pmid % 2147483647) * 1103515245 % 2147483647,  -- a shuffle
            2
        ) AS best
    FROM compared_headings
    LEFT JOIN alerted USING (year_from, year_to, descriptor)
    GROUP BY ALL
)
SELECT year_from, year_to, descriptor, ui, year, pmid, title
FROM (SELECT * EXCLUDE (best), unnest(best, recursive := true) FROM ranked)
JOIN texts USING (pmid, text_id);
