-- One row per pair of study years and number of new neighbours that occurs (the paper's figure).
-- descriptors: Study descriptors with that many new neighbours.
-- share: Their share of the study descriptors, from 0 to 1.
CREATE VIEW cooccurrence_distribution AS
SELECT
    year_from, year_to, new_neighbors, count(*) AS descriptors,
    count(*) / sum(count(*)) OVER (PARTITION BY year_from) AS share
FROM cooccurrence_drift
GROUP BY year_from, year_to, new_neighbors
ORDER BY year_from, new_neighbors;
