-- One row per part and descriptor: how many of its articles, skipped ones aside, carry the descriptor.
CREATE VIEW part_usage AS
WITH counts AS (
    FROM label_counts
    UNION ALL
    SELECT part, unnest(labels), -1 FROM skipped_records
)
SELECT part, descriptor_id, descriptor, ui, sum(articles)::BIGINT AS articles
FROM counts
JOIN label_descriptors USING (label_id)
GROUP BY part, descriptor_id, descriptor, ui
HAVING sum(articles) > 0;
