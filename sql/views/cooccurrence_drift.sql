-- One row per pair of consecutive study years and study descriptor: how its set of neighbours changed.
CREATE VIEW cooccurrence_drift AS
WITH sets AS MATERIALIZED (
    SELECT year, descriptor, list(neighbor ORDER BY neighbor) AS members FROM cooccurrence_sets GROUP BY year, descriptor
),
compared AS (
    SELECT
        year_from, year_to, study.descriptor, ui,
        coalesce(earlier.members, []) AS earlier_set,
        coalesce(later.members, []) AS later_set,
        coalesce(earliest.members, []) AS first_set
    FROM (SELECT *, min(year_from) OVER () AS first_year FROM year_pairs)
    CROSS JOIN study_descriptor_ids AS study
    LEFT JOIN sets AS earlier ON earlier.year = year_from AND earlier.descriptor = study.descriptor
    LEFT JOIN sets AS later ON later.year = year_to AND later.descriptor = study.descriptor
    LEFT JOIN sets AS earliest ON earliest.year = first_year AND earliest.descriptor = study.descriptor
),
differences AS (
    SELECT
        *,
        [name FOR name IN later_set IF NOT list_contains(earlier_set, name)] AS entered,
        [name FOR name IN earlier_set IF NOT list_contains(later_set, name)] AS departed,
        [name FOR name IN later_set IF NOT list_contains(first_set, name)] AS since_first
    FROM compared
)
SELECT
    year_from, year_to, descriptor, ui, len(entered) AS new_neighbors, entered, departed,
    len(since_first) AS new_since_first_year, len(entered) >= 3 AS is_outlier
FROM differences
ORDER BY year_from, descriptor;
