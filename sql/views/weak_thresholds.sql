-- One row per method, encoder, period and descriptor that `meshdb weak label` took up.
-- snapshot: The snapshot that the candidates are from.
-- threshold: The score from which a candidate is labelled; NULL where `outcome` says why there is none.
-- outcome: 'labelled', 'one mode' (labelled, but the scores show no two groups), 'none passed', 'equal scores', 'too few candidates', 'no candidates' or 'no host'.
-- candidates: Articles that were scored.
-- labels: Articles that were given the descriptor.
-- model: The classifier trained on these labels; NULL if there were no candidates at all.
CREATE VIEW weak_thresholds AS
SELECT
    method, targets.encoder, old_year, new_year, snapshot, descriptor, ui, has_host,
    targets.threshold, outcome, candidates, labels, model
FROM current_weak_targets AS targets
LEFT JOIN stored_models ON model = subject
WHERE stage = 'weak label' AND is_latest
ORDER BY method, targets.encoder, old_year, new_year, snapshot, descriptor;
