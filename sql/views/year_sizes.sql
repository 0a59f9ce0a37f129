-- One row per study year: its descriptors and articles (the paper's Table I).
-- descriptors: Distinct descriptors used in the year.
-- articles: Indexed articles in the year's subset.
CREATE VIEW year_sizes AS
WITH coverage AS (FROM kept_year_coverage SEMI JOIN counted_parts USING (inputs) UNION ALL FROM unkept_year_coverage),
variety AS (SELECT year, count(*) AS descriptors FROM ranked_descriptors GROUP BY year)
SELECT
    year, coalesce(descriptors, 0) AS descriptors, articles,
    coalesce(articles_frequent, 0) AS articles_frequent, coalesce(articles_study, 0) AS articles_study, snapshot
FROM study_years
LEFT JOIN variety USING (year)
LEFT JOIN coverage USING (year)
ORDER BY year;
