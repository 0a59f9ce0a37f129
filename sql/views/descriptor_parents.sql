-- One row per release, descriptor and descriptor directly above it in the MeSH tree.
-- parent: The broader descriptor's newest name.
-- parent_ui: The parent's UI.
CREATE VIEW descriptor_parents AS
WITH places AS (SELECT release, ui, unnest(tree_numbers) AS place FROM release_descriptors),
links AS (
    SELECT DISTINCT below.release, below.ui, above.ui AS parent_ui
    FROM places AS below
    JOIN places AS above
        ON above.release = below.release AND above.place = left(below.place, -strpos(reverse(below.place), '.'))
    WHERE contains(below.place, '.')
)
SELECT release, own.descriptor, own.ui, broader.descriptor AS parent, parent_ui
FROM links
JOIN newest_names AS own USING (ui)
JOIN newest_names AS broader ON broader.ui = parent_ui;
