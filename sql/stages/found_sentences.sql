-- The sentences of the `hits` (vector, cosine) that some snapshot still has, best first. Wordings share sentences.
WITH owners AS MATERIALIZED (
    SELECT vector, cosine, pmid, text_id, titled AND vector = first_vector AS in_title, vector - first_vector + 1 AS place, starts, ends
    FROM hits
    JOIN (FROM embedded_texts WHERE identity = $identity)
        ON vector >= first_vector AND vector < first_vector + len(starts)
),
years AS (
    SELECT pmid, text_id, arg_max(year, (coalesce(mesh_year, 0), snapshot)) AS year
    FROM records
    SEMI JOIN owners USING (pmid)
    JOIN stored_snapshots USING (snapshot_id)
    WHERE $first_year::INTEGER IS NULL OR year BETWEEN $first_year::INTEGER AND $last_year::INTEGER
    GROUP BY pmid, text_id
),
sentences AS (
    SELECT
        cosine, pmid, year, CASE WHEN in_title THEN 'title' ELSE 'abstract' END AS field,
        substr(CASE WHEN in_title THEN title ELSE abstract END, starts[place] + 1, ends[place] - starts[place]) AS sentence
    FROM owners
    JOIN years USING (pmid, text_id)
    JOIN texts USING (pmid, text_id)
)
SELECT max(cosine) AS score, pmid, max(year) AS year, max(field) AS field, sentence
FROM sentences
GROUP BY pmid, sentence
ORDER BY score DESC, pmid, sentence
LIMIT $count;
