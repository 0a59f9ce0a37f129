-- One row per descriptor and way to name it: its UI, its name, a former name or an entry term.
-- kind: 'ui', 'name', 'former name' or 'entry term'.
-- name: The UI, name or term as MeSH writes it.
-- spelling: The same in lower case, to look it up by.
-- priority: Where a spelling fits several descriptors, the lowest is the one meant.
CREATE VIEW descriptor_names AS
WITH named AS (
    SELECT descriptor, ui FROM newest_names
    UNION ALL
    SELECT descriptor, ui FROM label_descriptors
    WHERE label_id = descriptor_id AND is_known AND (ui IS NULL OR ui = descriptor)
),
others AS (
    SELECT ui, name, 3 AS priority FROM release_descriptors
    UNION ALL
    SELECT ui, name, 3 FROM labels WHERE snapshot_id IS NOT NULL
    UNION ALL
    SELECT ui, unnest(entry_terms), 4 FROM release_descriptors
),
ways AS (
    SELECT descriptor, ui, ui AS name, 1 AS priority FROM named
    UNION ALL
    SELECT descriptor, ui, descriptor, 2 FROM named
    UNION ALL
    SELECT descriptor, ui, name, priority FROM others JOIN newest_names USING (ui)
)
SELECT
    descriptor, ui, min((priority, name))[2] AS name, lower(ways.name) AS spelling,
    ['ui', 'name', 'former name', 'entry term'][min(priority)] AS kind, min(priority) AS priority
FROM ways
WHERE ways.name IS NOT NULL
GROUP BY descriptor, ui, lower(ways.name);
