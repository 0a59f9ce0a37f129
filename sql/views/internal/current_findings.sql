-- One row per stored finding that is not stale.
CREATE VIEW current_findings AS
FROM drift_findings SEMI JOIN current_alert_runs ON run_model = coalesce(model, '');
