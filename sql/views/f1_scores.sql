-- One row per model, study year that it scored, and label: F1 on the articles it was given and did not train on.
-- articles: Articles of the year that the model scored.
CREATE VIEW f1_scores AS
WITH scored AS MATERIALIZED (SELECT model_id, year, pmid, labels, positions, scores FROM scored_articles),
cutoffs AS (
    SELECT model_id, model, coalesce(stored_models.threshold, settings.threshold) AS threshold
    FROM stored_models, settings
),
outputs AS MATERIALIZED (SELECT DISTINCT model_id, descriptor_id, descriptor, ui FROM model_descriptors),
marks AS (
    SELECT model_id, year, pmid, descriptor_id, true AS is_true, false AS is_predicted
    FROM (SELECT model_id, year, pmid, unnest(labels) AS label_id FROM scored)
    JOIN (SELECT model_id, label_id, descriptor_id FROM outputs JOIN label_descriptors USING (descriptor_id))
        USING (model_id, label_id)
    UNION ALL
    SELECT model_id, year, pmid, descriptor_id, false, true
    FROM (SELECT model_id, year, pmid, unnest(positions) AS position, unnest(scores) AS score FROM scored)
    JOIN (FROM model_descriptors JOIN cutoffs USING (model_id)) USING (model_id, position)
    WHERE score >= threshold
),
outcomes AS (
    SELECT model_id, year, descriptor_id, bool_or(is_true) AS is_true, bool_or(is_predicted) AS is_predicted
    FROM marks
    GROUP BY model_id, year, pmid, descriptor_id
),
counts AS (
    SELECT
        model_id, year, descriptor_id,
        count(*) FILTER (is_true AND is_predicted) AS tp,
        count(*) FILTER (NOT is_true) AS fp,
        count(*) FILTER (NOT is_predicted) AS fn
    FROM outcomes
    GROUP BY model_id, year, descriptor_id
)
SELECT
    model, year, descriptor, ui, coalesce(tp, 0) AS tp, coalesce(fp, 0) AS fp, coalesce(fn, 0) AS fn,
    2 * counts.tp / (2 * counts.tp + counts.fp + counts.fn) AS f1, articles
FROM (SELECT model_id, year, count(*) AS articles FROM scored GROUP BY model_id, year)
JOIN cutoffs USING (model_id)
JOIN outputs USING (model_id)
LEFT JOIN counts USING (model_id, year, descriptor_id)
ORDER BY model, year, descriptor;
