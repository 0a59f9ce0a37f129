-- A weak classifier learned from all the candidates in `scores`, so its F1 leaves them out.
INSERT INTO training_articles
SELECT $model_id, pmid, text_id, coalesce(list(position ORDER BY position) FILTER (evidence IS NOT NULL), [])
FROM scores
JOIN (SELECT ui, position FROM labels WHERE model_id = $model_id) USING (ui)
GROUP BY pmid, text_id;
