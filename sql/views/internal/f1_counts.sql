-- One row per model, study year that it scored, indexing method ('' if unknown) and label: hits, false alarms, misses.
CREATE VIEW f1_counts AS
SELECT * EXCLUDE (inputs) FROM (FROM kept_f1_counts SEMI JOIN counted_models USING (inputs) UNION ALL FROM unkept_f1_counts);
