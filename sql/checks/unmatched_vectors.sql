-- vectors by which index {subject} and its table of sentences disagree
-- meshdb drop index {subject}, then embed again
SELECT encoder, abs(coalesce(vectors, 0) - coalesce(sentences, 0))
FROM stored_indexes
LEFT JOIN (SELECT identity, sum(vectors) AS vectors FROM vector_shards GROUP BY identity) USING (identity)
LEFT JOIN (SELECT identity, sum(len(starts)) AS sentences FROM embedded_texts GROUP BY identity) USING (identity);
