-- One row per run that is not stale, and descriptor. is_latest: no later run of the same method, encoder and period has it.
CREATE VIEW current_weak_targets AS
SELECT
    weak_runs.*, weak_targets.* EXCLUDE (subject), descriptor,
    serial = max(serial) OVER (PARTITION BY stage, method, encoder, old_year, new_year, snapshot, ui) AS is_latest
FROM weak_runs
SEMI JOIN (FROM weak_inputs JOIN runs USING (stage, subject, inputs)) USING (subject)
JOIN weak_targets USING (subject)
JOIN newest_names USING (ui);
