-- One row per study year and descriptor used in it: its articles and its rank.
-- rank: 1 for the year's most used descriptor; ties break by name.
CREATE VIEW descriptor_counts AS
SELECT year, descriptor, ui, articles, rank FROM ranked_descriptors ORDER BY year, rank;
