-- One row per study year and descriptor used in it: its rank by articles, and whether that is among the kept ranks.
CREATE VIEW ranked_descriptors AS
SELECT
    year, descriptor_id, descriptor, ui, articles,
    row_number() OVER (PARTITION BY year ORDER BY articles DESC, descriptor) AS rank,
    rank BETWEEN drop_top + 1 AND drop_top::BIGINT + keep_top AS is_frequent
FROM part_usage
JOIN study_parts USING (part)
CROSS JOIN settings;
