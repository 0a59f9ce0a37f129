-- Deletes those of `released_texts` that no record uses.
DELETE FROM texts
USING (
    FROM released_texts
    ANTI JOIN (FROM records SEMI JOIN released_texts USING (pmid)) USING (pmid, text_id)
    ANTI JOIN shadowed_records USING (pmid, text_id)
) AS unused
WHERE texts.pmid = unused.pmid AND texts.text_id = unused.text_id;
