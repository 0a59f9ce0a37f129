-- Appends the `staged` FAISS files and their texts to an index, and makes it the latest, under its encoder's present name.
CREATE OR REPLACE TEMP TABLE appended AS
SELECT
    part, file, sum(len(starts)) AS vectors,
    (SELECT coalesce(sum(vectors), 0) FROM vector_shards WHERE identity = $identity)
        + sum(sum(len(starts))) OVER (ORDER BY part) - sum(len(starts)) AS first_vector
FROM staged
GROUP BY part, file;

INSERT INTO vector_shards SELECT $identity, first_vector, vectors, file FROM appended ORDER BY first_vector;
INSERT INTO embedded_texts
SELECT $identity, pmid, text_id, first_vector + first_row, titled, starts, ends FROM staged JOIN appended USING (part);

UPDATE stored_indexes SET encoder = $encoder, used = (SELECT max(used) + 1 FROM stored_indexes) WHERE identity = $identity;
