-- One row per row of unseen_texts and output with a stored score. DuckDB cannot spill a join on millions of lists.
CREATE VIEW unseen_scores AS
SELECT model_id, pmid, wording, descriptor_id, descriptor, ui, score
FROM (SELECT model_id, pmid, wording, unnest(positions) AS position, unnest(scores) AS score FROM unseen_texts)
JOIN model_descriptors USING (position, model_id);
