-- One row per index and vector in it: the article and sentence that it stands for.
-- identity: The index, as in the view `indexes`.
-- vector: The vector's number in the index.
-- field: 'title' or 'abstract'.
-- sentence: The sentence as the article has it.
CREATE VIEW sentence_vectors AS
WITH spans AS (
    SELECT
        identity, pmid, text_id, first_vector, titled,
        unnest(range(len(starts))) AS place, unnest(starts) AS opening, unnest(ends) AS closing
    FROM embedded_texts
)
SELECT
    encoder, identity, first_vector + place AS vector, pmid,
    CASE WHEN titled AND place = 0 THEN 'title' ELSE 'abstract' END AS field,
    substr(CASE WHEN titled AND place = 0 THEN title ELSE abstract END, opening + 1, closing - opening) AS sentence
FROM spans
JOIN texts USING (pmid, text_id)
JOIN stored_indexes USING (identity);
