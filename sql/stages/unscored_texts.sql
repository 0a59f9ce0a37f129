-- One row per text that a model should score and has not, counting `finished` shards as scored. With a sample,
-- only the first so many articles of each year in a seeded order are due.
WITH model AS (FROM stored_models WHERE model_id = $model_id),
given AS (
    SELECT year, pmid, text_id FROM study_records WHERE (SELECT scores_all FROM model)
    UNION
    SELECT year, pmid, text_id FROM study_headings WHERE NOT (SELECT scores_all FROM model)
),
unseen AS (FROM given ANTI JOIN (FROM training_articles WHERE model_id = $model_id) USING (pmid)),
due AS (
    FROM unseen WHERE $sample::BIGINT IS NULL
    UNION ALL
    FROM unseen WHERE $sample::BIGINT IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY year ORDER BY md5(pmid::VARCHAR)) <= $sample::BIGINT
),
unscored AS (
    FROM due
    ANTI JOIN (FROM scored_texts WHERE model_id = $model_id) USING (pmid, text_id)
    ANTI JOIN finished USING (pmid, text_id)
)
SELECT pmid, text_id, title, abstract
FROM texts
SEMI JOIN unscored USING (pmid, text_id)
WHERE title IS NOT NULL OR abstract IS NOT NULL;
