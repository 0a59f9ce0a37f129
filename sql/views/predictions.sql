-- One row per model, article of a study year and descriptor scored at or above the model's floor. Model-labelled.
-- score: The model's probability that the article carries the descriptor.
CREATE VIEW predictions AS
SELECT model, year, pmid, descriptor, ui, max(score) AS score
FROM (SELECT model_id, model, year, pmid, unnest(positions) AS position, unnest(scores) AS score FROM scored_articles)
JOIN model_descriptors USING (model_id, position)
GROUP BY model, year, pmid, descriptor, ui;
