-- texts that are stored twice
-- meshdb verify --mend
-- Reading every text's length also has DuckDB check the checksums of the largest part of the file.
SELECT '', count(*) - count(DISTINCT (pmid, text_id))
FROM texts
WHERE coalesce(strlen(title), 0) + coalesce(strlen(abstract), 0) < 2147483647;
