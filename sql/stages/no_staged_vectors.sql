CREATE OR REPLACE TEMP VIEW staged AS
SELECT pmid, text_id, titled, starts, ends, 0 AS first_row, 0 AS part, '' AS file FROM embedded_texts LIMIT 0;
