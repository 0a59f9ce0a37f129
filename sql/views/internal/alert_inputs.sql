-- One row per set of alerts, the headings' or a model's: a digest of what it would be made from now.
CREATE VIEW alert_inputs AS
WITH articles AS (SELECT string_agg(digest, ' ' ORDER BY year) AS digest FROM year_parts),
vocabulary AS (
    SELECT string_agg(digest || options, ' ' ORDER BY digest, options) AS digest
    FROM stored_files
    WHERE snapshot_id IS NULL
),
headings AS MATERIALIZED (
    SELECT md5(concat_ws(' ', articles.digest, study_inputs.digest, vocabulary.digest, false_discovery_rate)) AS inputs
    FROM articles, vocabulary, study_inputs, settings
    WHERE EXISTS (FROM year_pairs)
)
SELECT 'alerts' AS stage, 'headings' AS subject, inputs FROM headings
UNION ALL
-- A model's alerts take their causes from the headings'.
SELECT 'f1 alerts', model, md5(inputs || f1_inputs) FROM model_inputs, headings;
