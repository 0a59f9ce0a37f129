-- One row per method, encoder, period, descriptor and older article that should carry it. Model-labelled, not NLM's.
-- snapshot: The snapshot that the article is from.
-- score: For `combined`, the estimated chance that the article should carry it; for WeakMeSH, the best sentence's cosine.
-- evidence: The sentence that shows why.
-- labelled: Always 'model-labelled'.
CREATE VIEW weak_labels AS
SELECT *, 'model-labelled' AS labelled FROM weak_candidate_scores WHERE evidence IS NOT NULL;
