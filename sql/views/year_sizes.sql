-- One row per study year: its descriptors and articles (the paper's Table I).
-- descriptors: Distinct descriptors used in the year.
-- articles: Indexed articles in the year's subset.
CREATE VIEW year_sizes AS
WITH ranked AS MATERIALIZED (FROM ranked_descriptors),
frequent_labels AS (
    SELECT year, label_id, descriptor_id IN (SELECT descriptor_id FROM study_descriptor_ids) AS is_study
    FROM ranked
    JOIN label_descriptors USING (descriptor_id)
    WHERE is_frequent
),
covered AS (
    SELECT year, pmid, bool_or(is_study) AS has_study
    FROM (SELECT year, pmid, unnest(labels) AS label_id FROM study_records)
    JOIN frequent_labels USING (year, label_id)
    GROUP BY year, pmid
),
coverage AS (SELECT year, count(*) AS frequent, count(*) FILTER (has_study) AS study FROM covered GROUP BY year),
variety AS (SELECT year, count(*) AS descriptors FROM ranked GROUP BY year)
SELECT
    year, coalesce(descriptors, 0) AS descriptors, articles,
    coalesce(frequent, 0) AS articles_frequent, coalesce(study, 0) AS articles_study, snapshot
FROM study_years
LEFT JOIN variety USING (year)
LEFT JOIN coverage USING (year)
ORDER BY year;
