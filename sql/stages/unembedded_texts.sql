-- Those of the `wanted` texts that are neither in an index nor `staged` for it.
WITH done AS (SELECT pmid, text_id FROM embedded_texts WHERE identity = $identity UNION ALL SELECT pmid, text_id FROM staged)
SELECT pmid, text_id, title, abstract
FROM texts
SEMI JOIN (FROM wanted ANTI JOIN done USING (pmid, text_id)) USING (pmid, text_id);
