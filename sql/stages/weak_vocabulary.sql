-- One row per descriptor with a UI: its terms, name first, and the descriptors whose articles are its candidates.
WITH terms AS (
    SELECT ui, list_sort(list_distinct(flatten(list(list_prepend(name, coalesce(entry_terms, [])))))) AS terms
    FROM release_descriptors
    -- The newest release that lists terms: NLM moves a term away when it gives it a descriptor of its own.
    SEMI JOIN (SELECT ui, max((len(entry_terms) IS NOT NULL, release))[2] AS release FROM release_descriptors GROUP BY ui)
        USING (ui, release)
    GROUP BY ui
),
sources AS (SELECT ui, list(source ORDER BY source) AS sources, bool_or(via = 'host') AS has_host FROM candidate_sources GROUP BY ui)
SELECT ui, descriptor, coalesce(terms, []) AS terms, coalesce(sources, []) AS sources, coalesce(has_host, false) AS has_host
FROM newest_names
LEFT JOIN terms USING (ui)
LEFT JOIN sources USING (ui);
