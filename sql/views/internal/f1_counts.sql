-- One row per model, study year that it scored, indexing method ('' if unknown) and label: hits, false alarms, misses.
CREATE VIEW f1_counts AS
WITH scored AS MATERIALIZED (
    SELECT model_id, year, coalesce(indexing_method, '') AS indexing_method, pmid, labels, positions, scores
    FROM scored_articles
),
cutoffs AS (
    SELECT model_id, model, coalesce(stored_models.threshold, settings.threshold) AS threshold
    FROM stored_models, settings
),
outputs AS MATERIALIZED (SELECT DISTINCT model_id, descriptor_id, descriptor, ui FROM model_descriptors),
marks AS (
    SELECT model_id, year, indexing_method, pmid, descriptor_id, true AS is_true, false AS is_predicted
    FROM (SELECT model_id, year, indexing_method, pmid, unnest(labels) AS label_id FROM scored)
    JOIN (SELECT model_id, label_id, descriptor_id FROM outputs JOIN label_descriptors USING (descriptor_id))
        USING (model_id, label_id)
    UNION ALL
    SELECT model_id, year, indexing_method, pmid, descriptor_id, false, true
    FROM (SELECT *, unnest(positions) AS position, unnest(scores) AS score FROM scored)
    JOIN (FROM model_descriptors JOIN cutoffs USING (model_id)) USING (model_id, position)
    WHERE score >= threshold
),
outcomes AS (
    SELECT
        model_id, year, indexing_method, descriptor_id,
        bool_or(is_true) AS is_true, bool_or(is_predicted) AS is_predicted
    FROM marks
    GROUP BY model_id, year, indexing_method, pmid, descriptor_id
),
counts AS (
    SELECT
        model_id, year, indexing_method, descriptor_id,
        count(*) FILTER (is_true AND is_predicted) AS tp,
        count(*) FILTER (NOT is_true) AS fp,
        count(*) FILTER (NOT is_predicted) AS fn
    FROM outcomes
    GROUP BY model_id, year, indexing_method, descriptor_id
)
SELECT
    model, year, indexing_method, descriptor, ui,
    coalesce(tp, 0) AS tp, coalesce(fp, 0) AS fp, coalesce(fn, 0) AS fn, articles
FROM (SELECT model_id, year, indexing_method, count(*) AS articles FROM scored GROUP BY ALL)
JOIN cutoffs USING (model_id)
JOIN outputs USING (model_id)
LEFT JOIN counts USING (model_id, year, indexing_method, descriptor_id);
