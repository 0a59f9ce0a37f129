-- The `test_articles` that a labelling's classifier is judged on: none that it took as a candidate. Every one that
-- carries a target is there, for the paper's protocol, whether or not the sample drew it.
WITH unseen AS (
    SELECT *, $sample::BIGINT IS NULL OR row_number() OVER (ORDER BY md5(pmid::VARCHAR)) <= $sample::BIGINT AS drawn
    FROM test_articles
    ANTI JOIN (SELECT pmid FROM scored_candidates WHERE subject = $subject) USING (pmid)
)
SELECT pmid, text_id, title, abstract, indexed_in, positions, drawn
FROM (FROM unseen WHERE drawn OR len(positions) > 0)
JOIN texts USING (pmid, text_id);
