-- One row per evaluation, method, encoder, period and descriptor: how it compares with NLM's indexing.
-- snapshot: The snapshot that the candidates are from.
-- provenance: 'brand new' or 'complex change'; NULL for a descriptor that is not in new_descriptors.
-- articles: Articles that were judged.
CREATE VIEW weak_scores AS
SELECT * EXCLUDE (run, serial)
FROM weak_run_scores
QUALIFY serial = max(serial) OVER (PARTITION BY evaluation, method, encoder, old_year, new_year, snapshot, ui)
ORDER BY evaluation, method, encoder, old_year, new_year, snapshot, descriptor;
