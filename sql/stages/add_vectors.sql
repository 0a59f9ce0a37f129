-- Appends a FAISS file to an index, with the `staged` texts whose vectors it holds.
CREATE OR REPLACE TEMP TABLE index_size AS
SELECT coalesce(sum(vectors), 0)::BIGINT AS size FROM vector_shards WHERE identity = $identity;

INSERT INTO vector_shards SELECT $identity, size, $vectors, $file FROM index_size;
INSERT INTO embedded_texts SELECT $identity, pmid, text_id, size + first_row, titled, starts, ends FROM staged, index_size;
