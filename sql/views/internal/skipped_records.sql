-- One row per record that its year's subset leaves out, because its PMID counts in an earlier year.
CREATE VIEW skipped_records AS
SELECT part, pmid, labels FROM redated_records WHERE (SELECT snapshot IS NULL FROM settings);
