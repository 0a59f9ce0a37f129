-- One row per study year: its articles with a frequent descriptor and a study one; none while kept_year_coverage has them.
CREATE VIEW unkept_year_coverage AS
WITH due AS MATERIALIZED (FROM counted_parts ANTI JOIN kept_year_coverage USING (inputs)),
frequent_labels AS (
    SELECT year, label_id, descriptor_id IN (SELECT descriptor_id FROM study_descriptor_ids) AS is_study
    FROM ranked_descriptors
    JOIN label_descriptors USING (descriptor_id)
    WHERE is_frequent
),
covered AS (
    SELECT year, pmid, bool_or(is_study) AS has_study
    FROM (SELECT year, pmid, unnest(labels) AS label_id FROM year_records SEMI JOIN due USING (part))
    JOIN frequent_labels USING (year, label_id)
    GROUP BY year, pmid
)
SELECT
    (SELECT any_value(inputs) FROM due) AS inputs,
    year, count(*) AS articles_frequent, count(*) FILTER (has_study) AS articles_study
FROM covered
GROUP BY year;
