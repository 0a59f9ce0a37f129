-- One descriptor's history. The facts that read articles are limited to the two years in focus.
FROM descriptor_history
WHERE descriptor = $descriptor
    AND CASE
        WHEN fact = 'reindexed' THEN year_to IN ($year_from, $year_to)
        WHEN fact IN ('neighbor', 'example') THEN year_from = $year_from AND year_to = $year_to
        ELSE true
    END
ORDER BY ALL;
