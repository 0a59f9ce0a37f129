-- One row per model and article of a study year that it was given and did not train on.
CREATE VIEW scored_articles AS
SELECT model_id, model, year, pmid, indexing_method, labels, positions, scores
FROM study_records
JOIN scored_texts USING (pmid)
JOIN stored_models USING (model_id)
ANTI JOIN training_articles USING (model_id, pmid)
WHERE coalesce(scored_texts.text_id = study_records.text_id, true)
    -- Nothing tells which articles of its training years an imported model has seen.
    AND (folder IS NOT NULL OR year > coalesce(trained_through, 0));
