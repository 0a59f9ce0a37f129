-- Keeps the first of rows that are stored twice, and has everything counted again.
DELETE FROM texts WHERE rowid NOT IN (SELECT min(rowid) FROM texts GROUP BY pmid, text_id);
DELETE FROM scored_texts WHERE rowid NOT IN (SELECT min(rowid) FROM scored_texts GROUP BY model_id, pmid, text_id);

DELETE FROM kept_neighbor_sets;
DELETE FROM kept_year_coverage;
DELETE FROM kept_f1_counts;

CREATE OR REPLACE TEMP TABLE changed_parts AS
SELECT part FROM records UNION SELECT part FROM parts UNION SELECT part FROM label_counts;
