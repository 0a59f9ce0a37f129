-- One row per model, article of a study year and descriptor scored at or above the model's floor. Model-labelled.
-- score: The model's probability that the article carries the descriptor.
CREATE VIEW predictions AS
SELECT model, year, pmid, descriptor, ui, max(score) AS score
FROM unseen_scores
JOIN model_articles USING (pmid, model_id, wording)
GROUP BY model, year, pmid, descriptor, ui;
