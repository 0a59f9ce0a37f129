-- Those of the `wanted` texts that an index lacks.
SELECT pmid, text_id, title, abstract
FROM texts
SEMI JOIN (FROM wanted ANTI JOIN (FROM embedded_texts WHERE identity = $identity) USING (pmid, text_id))
    USING (pmid, text_id);
