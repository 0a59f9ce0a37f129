-- One row per result that a stage has made or could make: whether it is current.
-- stage: The step that makes it.
-- subject: The model, or whatever else it is for.
-- state: 'current', 'stale' (what it was made from has changed) or 'missing'.
-- finished: When it was stored, in UTC.
CREATE VIEW results AS
SELECT
    stage, subject,
    CASE WHEN runs.inputs IS NULL THEN 'missing' WHEN runs.inputs = due.inputs THEN 'current' ELSE 'stale' END AS state,
    options, finished
FROM stage_inputs AS due
LEFT JOIN runs USING (stage, subject)
UNION ALL
SELECT stage, subject, CASE WHEN articles IS NULL THEN 'current' ELSE 'stale' END, options, finished
FROM runs
JOIN stored_models ON model = subject
LEFT JOIN changed_training USING (model_id)
WHERE stage = 'train'
ORDER BY subject, stage DESC;
