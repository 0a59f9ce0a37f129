-- One row per model, pair of consecutive study years after its training, and label with an F1 of min_f1 in both.
CREATE VIEW f1_deltas AS
WITH usable AS MATERIALIZED (
    SELECT model, year, descriptor, ui, f1
    FROM f1_scores
    JOIN stored_models USING (model)
    WHERE year > coalesce(trained_through, 0) AND f1 >= (SELECT min_f1 FROM settings)
)
SELECT
    earlier.model, year_from, year_to, earlier.descriptor, earlier.ui, earlier.f1 AS f1_from, later.f1 AS f1_to,
    (later.f1 - earlier.f1) / nullif(earlier.f1, 0) AS change
FROM year_pairs
JOIN usable AS earlier ON earlier.year = year_from
JOIN usable AS later ON later.year = year_to AND later.model = earlier.model AND later.descriptor = earlier.descriptor
ORDER BY earlier.model, year_from, earlier.descriptor;
