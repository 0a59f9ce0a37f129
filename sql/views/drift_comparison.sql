-- One row per model, pair of years and descriptor that is an outlier by F1, by neighbours or by both (Tables II and III).
-- model: The model's name; NULL where there is no model.
CREATE VIEW drift_comparison AS
WITH drift AS MATERIALIZED (SELECT year_from, year_to, descriptor, ui, new_neighbors, is_outlier FROM cooccurrence_drift),
picked AS MATERIALIZED (FROM ranked_changes SEMI JOIN current_outlier_runs USING (model)),
flagged AS (
    SELECT model, year_from, year_to, descriptor, ui FROM drift LEFT JOIN stored_models ON true WHERE is_outlier
    UNION
    SELECT model, year_from, year_to, descriptor, ui FROM picked
)
SELECT
    model, year_from, year_to, descriptor, flagged.ui, f1_deltas.change, new_neighbors,
    CASE WHEN was_ranked THEN rank IS NOT NULL END AS f1_outlier,
    is_outlier AS cooccurrence_outlier
FROM flagged
LEFT JOIN drift USING (year_from, year_to, descriptor)
LEFT JOIN f1_deltas USING (model, year_from, year_to, descriptor)
LEFT JOIN picked USING (model, year_from, year_to, descriptor)
LEFT JOIN (SELECT DISTINCT model, year_from, true AS was_ranked FROM picked) USING (model, year_from)
ORDER BY model, year_from, descriptor;
