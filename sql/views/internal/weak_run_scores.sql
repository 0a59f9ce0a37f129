-- One row per run that is not stale, evaluation and descriptor.
CREATE VIEW weak_run_scores AS
SELECT
    subject AS run, serial,
    evaluation, method, encoder, old_year, new_year, snapshot, descriptor, ui, provenance, has_host,
    articles, tp, fp, fn, 2 * tp / nullif(2 * tp + fp + fn, 0) AS f1
FROM weak_counts
JOIN current_weak_targets USING (subject, ui)
LEFT JOIN (SELECT ui, provenance FROM new_descriptors) USING (ui);
