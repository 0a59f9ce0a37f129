-- One row per descriptor in $descriptors and event that changes what a search for it finds.
WITH asked AS MATERIALIZED (FROM descriptors WHERE list_contains($descriptors, descriptor)),
arrivals AS MATERIALIZED (
    SELECT ui, release, ui IN (SELECT ui FROM new_descriptors) AS is_new FROM introductions WHERE release > 1966
),
-- A new descriptor takes articles from its hosts or, where NLM names none, from its first parents.
givers AS MATERIALIZED (
    SELECT descriptor, ui, source AS host, source_ui AS host_ui, via = 'host' AS is_named
    FROM candidate_sources
    JOIN newest_names USING (ui)
),
splits AS (
    SELECT
        host AS descriptor, release, list(givers.descriptor ORDER BY givers.descriptor) AS related,
        bool_and(
            len([
                place FOR place IN coalesce(narrower.tree_numbers, [])
                IF len([own FOR own IN asked.tree_numbers IF starts_with(place, own || '.')]) > 0
            ]) > 0
        ) AS is_below
    FROM givers
    JOIN asked ON asked.ui = host_ui
    JOIN arrivals ON arrivals.ui = givers.ui
    JOIN descriptors AS narrower ON narrower.ui = givers.ui
    WHERE (is_new OR is_named OR $since::INTEGER IS NOT NULL) AND release > coalesce(asked.introduced, 0)
    GROUP BY host, release
)
SELECT
    descriptor, change AS finding, release AS year, NULL::VARCHAR[] AS related, NULL::BOOLEAN AS is_below,
    CASE change WHEN 'renamed' THEN format('from {} to {}', before, after) ELSE 'it is no longer in MeSH' END AS detail
FROM descriptor_changes
SEMI JOIN asked USING (descriptor)
WHERE change IN ('renamed', 'removed')
UNION ALL
SELECT descriptor, 'split', release, related, is_below, 'newer articles may go to ' || array_to_string(related, '; ')
FROM splits
UNION ALL
SELECT
    asked.descriptor, 'introduced late', release, list(host ORDER BY host) FILTER (host IS NOT NULL), NULL,
    CASE
        WHEN count(host) = 0 THEN 'NLM names no host for the earlier years'
        WHEN bool_or(is_named) THEN 'earlier articles are under ' || string_agg(host, '; ' ORDER BY host)
        ELSE 'NLM names no host for the earlier years; try its parent ' || string_agg(host, '; ' ORDER BY host)
    END
FROM asked
JOIN arrivals USING (ui)
LEFT JOIN givers USING (ui)
GROUP BY asked.descriptor, release, is_new
HAVING is_new OR bool_or(is_named) OR $since::INTEGER IS NOT NULL
UNION ALL
-- An echo is another descriptor's change, and F1 is a model's.
SELECT descriptor, 'drifted', year_to, NULL, NULL, format('{}, from {} to {}; likely cause: {}', description, year_from, year_to, cause)
FROM drift_alerts
SEMI JOIN asked USING (descriptor)
WHERE signal <> 'f1' AND cause <> 'echo'
ORDER BY descriptor, year, finding, detail;
