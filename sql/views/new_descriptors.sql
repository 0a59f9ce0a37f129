-- One row per descriptor that a loaded release adds, or whose own date is later than the oldest article loaded.
-- A renamed descriptor is not new.
-- release: The MeSH year that introduced it.
-- provenance: 'complex change' if it was in MeSH before in another form, else 'brand new'.
-- origin: What shows that: an older release's 'supplementary concept', 'concept' or 'term', or its 'public note'.
CREATE VIEW new_descriptors AS
WITH new AS MATERIALIZED (
    SELECT ui, release
    FROM introductions
    WHERE was_seen_added
        OR release > least((SELECT min(year) FROM parts), (SELECT min(release) - 1 FROM release_descriptors))
),
own_names AS (
    SELECT DISTINCT ui, new.release AS since, lower(name) AS spelling FROM new JOIN release_descriptors USING (ui)
),
older_names AS (
    SELECT release, ui, unnest(list_prepend(name, coalesce(entry_terms, []))) AS term, 1 AS kind FROM release_supplements
    UNION ALL
    SELECT release, ui, unnest(concept_names), 2 FROM release_descriptors
    UNION ALL
    SELECT release, ui, unnest(list_prepend(name, coalesce(entry_terms, []))), 3 FROM release_descriptors
),
evidence AS (
    SELECT own_names.ui, kind
    FROM own_names
    JOIN older_names ON spelling = lower(term) AND older_names.release < since AND older_names.ui <> own_names.ui
    UNION ALL
    SELECT ui, 4 FROM host_mentions WHERE was_in_mesh
),
origins AS (
    SELECT ui, ['supplementary concept', 'concept', 'term', 'public note'][min(kind)] AS origin FROM evidence GROUP BY ui
)
SELECT
    descriptor, ui, release,
    CASE WHEN origin IS NULL THEN 'brand new' ELSE 'complex change' END AS provenance, origin
FROM new
JOIN newest_names USING (ui)
LEFT JOIN origins USING (ui)
ORDER BY release, descriptor;
