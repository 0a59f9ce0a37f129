-- One row per descriptor that a loaded release or article has, with the newest that MeSH says of it.
CREATE VIEW descriptors AS
WITH named AS (
    SELECT descriptor, ui FROM newest_names
    UNION
    SELECT descriptor, ui FROM label_descriptors WHERE is_known
),
described AS (
    SELECT
        ui, min(release) AS first_release, max(release) AS last_release,
        arg_max(introduced, release) AS introduced,
        arg_max(tree_numbers, release) AS tree_numbers,
        arg_max(entry_terms, release) AS entry_terms,
        nullif(arg_max(scope_note, release), '') AS scope_note,
        nullif(arg_max(annotation, release), '') AS annotation,
        nullif(arg_max(history_note, release), '') AS history_note,
        nullif(arg_max(public_note, release), '') AS public_note,
        arg_max(previous_indexing, release) AS previous_indexing
    FROM release_descriptors
    GROUP BY ui
)
SELECT descriptor, ui, described.* EXCLUDE (ui) FROM named LEFT JOIN described USING (ui) ORDER BY descriptor;
