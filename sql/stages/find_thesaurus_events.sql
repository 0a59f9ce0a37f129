-- What MeSH changed for each descriptor, its parents and children, and the new descriptors that name it as a host.
WITH links AS MATERIALIZED (FROM descriptor_parents),
places AS (
    SELECT
        release, ui, string_agg(parent, '; ' ORDER BY parent) AS after,
        lag(after) OVER (PARTITION BY ui ORDER BY release) AS before
    FROM links
    GROUP BY release, ui
),
loaded AS (SELECT release, lag(release) OVER (ORDER BY release) AS previous FROM releases),
changes AS MATERIALIZED (
    SELECT release, coalesce(previous, release - 1) AS since_release, ui, change, before, after
    FROM (
        SELECT release, ui, change, before, after FROM descriptor_changes WHERE change NOT IN ('added', 'moved')
        UNION ALL
        -- A branch that is only renumbered has not moved.
        SELECT release, ui, 'moved', before, after FROM places WHERE before <> after
    )
    JOIN loaded USING (release)
    UNION ALL
    -- A descriptor's own date tells its year even where that release is not loaded.
    SELECT release, release - 1, ui, 'added', NULL, NULL FROM introductions
),
lineage AS MATERIALIZED (SELECT ui, parent_ui, min(release) AS first, max(release) AS last FROM links GROUP BY ALL),
relatives AS (
    SELECT ui, 'itself' AS relation, ui AS related_ui, NULL AS first, NULL AS last FROM newest_names
    UNION ALL
    SELECT ui, 'parent', parent_ui, first, last FROM lineage
    UNION ALL
    SELECT parent_ui, 'child', ui, first, last FROM lineage
    UNION ALL
    SELECT DISTINCT host_ui, 'successor', ui, NULL, NULL FROM hosts
)
SELECT
    own.descriptor, own.ui, release, since_release, relation, other.descriptor AS related, change, before, after
FROM relatives
JOIN changes ON changes.ui = related_ui
JOIN newest_names AS own ON own.ui = relatives.ui
JOIN newest_names AS other ON other.ui = related_ui
WHERE relation = 'itself' OR change = 'added' OR (release >= first AND since_release <= last)
-- A child that also names it as a host is listed once, as its successor.
QUALIFY row_number() OVER (PARTITION BY own.ui, release, related_ui, change ORDER BY relation DESC) = 1
ORDER BY own.descriptor, release;
