-- One row per model, pair of years and each of the ten most anomalous F1 changes (the paper's Table II).
-- Filled by meshdb drift, and empty again once its inputs change.
-- rank: 1 for the change that the Isolation Forest finds most anomalous.
CREATE VIEW f1_outliers AS
SELECT model, year_from, year_to, descriptor, ranked_changes.ui, change, rank, new_neighbors
FROM ranked_changes
SEMI JOIN current_outlier_runs USING (model)
LEFT JOIN cooccurrence_drift USING (year_from, year_to, descriptor)
ORDER BY model, year_from, rank;
