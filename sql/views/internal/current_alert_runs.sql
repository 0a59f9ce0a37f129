-- One row per set of alerts that was made from the present data. The model is '' for the headings' alerts.
CREATE VIEW current_alert_runs AS
SELECT CASE WHEN stage = 'alerts' THEN '' ELSE subject END AS run_model, options
FROM runs
SEMI JOIN alert_inputs USING (stage, subject, inputs);
