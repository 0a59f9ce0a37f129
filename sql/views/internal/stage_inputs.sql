-- One row per result that a stage can make: a digest of what it would be made from now.
CREATE VIEW stage_inputs AS
-- A weak classifier would embed every study year, so it joins the study only once it has been run by name.
WITH per_model AS MATERIALIZED (
    FROM model_inputs
    JOIN stored_models USING (model_id, model)
    WHERE classifier <> 'weak' OR model IN (SELECT subject FROM runs WHERE stage = 'predict')
)
SELECT 'predict' AS stage, model AS subject, prediction_inputs AS inputs FROM per_model WHERE folder IS NOT NULL
UNION ALL
SELECT 'outliers', model, f1_inputs FROM per_model
UNION ALL
FROM alert_inputs
UNION ALL
FROM weak_inputs;
