-- One row per release, descriptor and kind of change since the last loaded release that gave that field.
-- change: 'added', 'removed', 'renamed', 'moved' (in the tree), 'scope_note' or 'annotation'.
CREATE VIEW descriptor_changes AS
WITH fields AS (
    SELECT release, ui, 'renamed' AS change, name AS after FROM release_descriptors
    UNION ALL
    SELECT release, ui, 'moved', coalesce(array_to_string(list_sort(tree_numbers), '; '), '')
    FROM release_descriptors WHERE tree_numbers IS NOT NULL
    UNION ALL
    SELECT release, ui, 'scope_note', scope_note FROM release_descriptors WHERE scope_note IS NOT NULL
    UNION ALL
    SELECT release, ui, 'annotation', annotation FROM release_descriptors WHERE annotation IS NOT NULL
),
changes AS (
    SELECT release, ui, change, lag(after) OVER (PARTITION BY ui, change ORDER BY release) AS before, after
    FROM fields
    QUALIFY before <> after
    UNION ALL
    SELECT release, ui, CASE WHEN before IS NULL THEN 'added' ELSE 'removed' END, before, after FROM release_turnover
)
SELECT release, descriptor, ui, change, before, after
FROM changes
JOIN newest_names USING (ui)
ORDER BY release, descriptor, change;
