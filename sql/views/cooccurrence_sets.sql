-- One row per study year, study descriptor and neighbour: the study descriptors it most often shares an article with.
-- rank: 1 for the neighbour with the most shared articles; ties break by name.
-- articles: Articles that carry both.
CREATE VIEW cooccurrence_sets AS
SELECT * EXCLUDE (inputs)
FROM (FROM kept_neighbor_sets SEMI JOIN counted_parts USING (inputs) UNION ALL FROM unkept_neighbor_sets)
ORDER BY year, descriptor, rank;
