-- One row per model: digests of what its predictions, and its F1 scores, are made from now.
CREATE VIEW model_inputs AS
WITH names AS (
    SELECT model_id, md5(string_agg(descriptor, '|' ORDER BY position)) AS names FROM model_descriptors GROUP BY model_id
),
scored AS (SELECT model_id, count(*) AS texts FROM scored_texts GROUP BY model_id)
SELECT
    model_id, model,
    md5(concat_ws(' ', stored_models.digest, study_inputs.digest, drop_top, keep_top)) AS prediction_inputs,
    md5(concat_ws(
        ' ', stored_models.digest, study_inputs.digest, names, texts,
        coalesce(stored_models.threshold, settings.threshold), min_f1
    )) AS f1_inputs
FROM stored_models
LEFT JOIN names USING (model_id)
LEFT JOIN scored USING (model_id)
CROSS JOIN study_inputs
CROSS JOIN settings;
