-- One row per encoder that sentences were embedded with.
-- identity: A hash of its weights, tokenizer and pooling; the name of its folder under indexes/.
-- dimension: The length of its vectors.
-- texts: Titles with their abstracts that are embedded.
-- sentences: Vectors in the index.
CREATE VIEW indexes AS
SELECT encoder, identity, dimension, coalesce(texts, 0) AS texts, coalesce(sentences, 0)::BIGINT AS sentences
FROM stored_indexes
LEFT JOIN (SELECT identity, count(*) AS texts FROM embedded_texts GROUP BY identity) USING (identity)
LEFT JOIN (SELECT identity, sum(vectors) AS sentences FROM vector_shards GROUP BY identity) USING (identity)
ORDER BY encoder, identity;
