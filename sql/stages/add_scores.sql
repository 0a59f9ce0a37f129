-- Another process may have stored some of the `finished` shards' texts meanwhile.
INSERT INTO scored_texts
SELECT model_id, pmid, text_id, positions, scores
FROM (SELECT DISTINCT ON (pmid, text_id) * FROM finished)
CROSS JOIN (SELECT model_id FROM stored_models WHERE model = $model AND digest = $digest)
ANTI JOIN scored_texts USING (model_id, pmid, text_id)
ORDER BY pmid;
