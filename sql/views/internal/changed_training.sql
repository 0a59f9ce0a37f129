-- One row per model some of whose training articles have since gone, or changed their text or its labels.
CREATE VIEW changed_training AS
WITH suspects AS MATERIALIZED (
    SELECT model_id, part
    FROM stored_models
    JOIN runs ON stage = 'train' AND subject = model
    LEFT JOIN year_parts ON year = trained_through
    WHERE year_parts.digest IS DISTINCT FROM inputs
),
positions AS (
    SELECT model_id, label_id, position
    FROM model_descriptors
    SEMI JOIN suspects USING (model_id)
    JOIN label_descriptors USING (descriptor_id)
),
present AS (
    SELECT model_id, pmid, text_id, list_sort(list(position)) AS positions
    FROM (SELECT model_id, pmid, text_id, unnest(labels) AS label_id FROM records JOIN suspects USING (part))
    JOIN positions USING (model_id, label_id)
    GROUP BY model_id, pmid, text_id
)
SELECT model_id, count(*) AS articles
FROM training_articles
SEMI JOIN suspects USING (model_id)
ANTI JOIN present USING (model_id, pmid, text_id, positions)
GROUP BY model_id;
