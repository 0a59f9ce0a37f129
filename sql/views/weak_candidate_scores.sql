-- One row per method, encoder, period, descriptor and candidate, labelled or not.
-- snapshot: The snapshot that the candidates are from.
-- score: For `combined`, the estimated chance that the article should carry it; for WeakMeSH, the best sentence's cosine.
-- evidence: The sentence that shows why it was labelled; NULL if it was not.
CREATE VIEW weak_candidate_scores AS
SELECT method, encoder, old_year, new_year, snapshot, pmid, year, descriptor, ui, score, evidence
FROM scored_candidates
JOIN current_weak_targets USING (subject, ui)
WHERE is_latest;
