-- One row per part and descriptor: how many of its articles, skipped ones aside, carry the descriptor.
CREATE VIEW part_usage AS
WITH skipped AS (
    SELECT part, descriptor_id, count(*) AS articles
    FROM (SELECT part, unnest(labels) AS label_id FROM skipped_records)
    JOIN label_descriptors USING (label_id)
    GROUP BY part, descriptor_id
)
SELECT part, descriptor_id, descriptor, ui, label_counts.articles - coalesce(skipped.articles, 0) AS articles
FROM label_counts
JOIN label_descriptors USING (label_id)
LEFT JOIN skipped USING (part, descriptor_id)
WHERE label_counts.articles > coalesce(skipped.articles, 0);
