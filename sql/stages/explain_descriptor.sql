-- One descriptor's history. Facts that read articles are for the years in focus only, and re-indexing for the earlier.
-- Left to share the facts' scans, DuckDB would first copy every year's records.
SET disabled_optimizers = 'common_subplan';

FROM descriptor_history
WHERE descriptor = $descriptor
    AND CASE
        WHEN fact = 'reindexed' THEN year_to = $year_from
        WHEN fact IN ('neighbor', 'example') THEN year_from = $year_from AND year_to = $year_to
        ELSE true
    END
ORDER BY ALL;
