-- One row per model: its threshold, and a digest of all that its hits and misses are counted from.
CREATE VIEW counted_models AS
WITH outputs AS (
    SELECT model_id, string_agg(concat_ws('|', position, descriptor, ui), '|' ORDER BY position) AS outputs
    FROM model_descriptors
    GROUP BY model_id
),
scored AS (SELECT model_id, count(*) AS texts FROM scored_texts GROUP BY model_id)
SELECT
    model_id, model, coalesce(stored_models.threshold, settings.threshold) AS cutoff,
    md5(concat_ws(
        ' ', model, stored_models.digest, study_inputs.digest, outputs, texts, cutoff, snapshot, views_digest
    )) AS inputs
FROM stored_models
JOIN outputs USING (model_id)
JOIN scored USING (model_id)
CROSS JOIN study_inputs
CROSS JOIN settings
CROSS JOIN warehouse_format;
