-- One row per model and article of a study year that it may be judged on, with the wording that it must have scored.
CREATE VIEW model_articles AS
SELECT model_id, model, part, year, pmid, indexing_method, CASE WHEN folder IS NULL THEN 0 ELSE text_id END AS wording
FROM study_records, stored_models
-- Nothing tells which articles of its training years an imported model has seen.
WHERE folder IS NOT NULL OR year > coalesce(trained_through, 0);
