-- The rows of `incoming_keys` whose text is not stored yet, one for each text.
SELECT min(row) AS row
FROM incoming_keys
ANTI JOIN (FROM texts SEMI JOIN incoming_keys USING (pmid, text_id)) USING (pmid, text_id)
GROUP BY pmid, text_id
ORDER BY row;
