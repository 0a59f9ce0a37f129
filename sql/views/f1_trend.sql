-- One row per model and pair of years in f1_deltas: the mean relative change in F1.
-- descriptors: Descriptors that the mean is over.
CREATE VIEW f1_trend AS
SELECT model, year_from, year_to, avg(change ORDER BY descriptor) AS mean_change, count(change) AS descriptors
FROM f1_deltas
GROUP BY model, year_from, year_to
ORDER BY model, year_from;
