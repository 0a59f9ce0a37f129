-- One row per file in `staged`: what it held, each PMID counted once.
WITH by_pmid AS (
    SELECT
        file_id,
        count(*) FILTER (state <> 'deleted') AS records,
        bool_or(state = 'live') AS is_live,
        bool_or(state = 'deleted') AS is_deleted,
        bool_or(year IS NOT NULL) AS has_year,
        bool_or(len(labels) > 0) AS has_headings
    FROM staged
    GROUP BY file_id, pmid
)
SELECT
    file_id,
    count(*) FILTER (is_live) AS articles,
    count(*) FILTER (is_live AND NOT has_year) AS without_year,
    count(*) FILTER (is_live AND NOT has_headings) AS without_headings,
    sum(greatest(records - 1, 0))::BIGINT AS duplicates,
    count(*) FILTER (is_deleted) AS deleted,
    count(*) FILTER (records > 0 AND NOT is_live) AS outside_years
FROM by_pmid
GROUP BY file_id;
