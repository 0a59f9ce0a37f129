-- One row per trained model or imported set of predictions.
-- threshold: The score from which a prediction counts: the model's own, or else the setting.
CREATE VIEW models AS
WITH outputs AS (SELECT model_id, count(DISTINCT descriptor_id) AS labels FROM model_descriptors GROUP BY model_id),
trained AS (SELECT model_id, count(*) AS training_articles FROM training_articles GROUP BY model_id),
scored AS (SELECT model_id, count(*) AS scored_texts FROM scored_texts GROUP BY model_id)
SELECT
    model, classifier, encoder, trained_through,
    coalesce(stored_models.threshold, settings.threshold) AS threshold, score_floor,
    coalesce(labels, 0) AS labels, training_articles, coalesce(scored_texts, 0) AS scored_texts,
    coalesce(changed_training.articles, 0) AS changed_training_articles,
    changed_training.articles IS NOT NULL
        OR model IN (SELECT subject FROM weak_inputs ANTI JOIN runs USING (stage, subject, inputs)) AS is_stale
FROM stored_models
LEFT JOIN outputs USING (model_id)
LEFT JOIN trained USING (model_id)
LEFT JOIN scored USING (model_id)
LEFT JOIN changed_training USING (model_id)
CROSS JOIN settings
ORDER BY model;
