-- Stores `imported` (pmid, label, score) for a model whose labels are `written_labels`. Articles in `also_given`
-- count as given to it and left without a label.
INSERT INTO scored_texts
WITH best AS (
    SELECT pmid, position, max(coalesce(score, 1)) AS score FROM imported JOIN written_labels USING (label) GROUP BY ALL
),
listed AS (SELECT pmid, list(position) AS positions, list(score) AS scores FROM best GROUP BY pmid)
SELECT $model_id, pmid, NULL, coalesce(positions, []), coalesce(scores, [])
FROM (SELECT pmid FROM imported UNION SELECT pmid FROM also_given)
LEFT JOIN listed USING (pmid)
ORDER BY pmid;
