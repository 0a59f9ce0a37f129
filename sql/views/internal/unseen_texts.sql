-- One row per model and text that it scored and did not train on. Imported scores are for wording 0, which is any.
CREATE VIEW unseen_texts AS
SELECT model_id, pmid, coalesce(text_id, 0) AS wording, positions, scores
FROM scored_texts
ANTI JOIN training_articles USING (model_id, pmid);
