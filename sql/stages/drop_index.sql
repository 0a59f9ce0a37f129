DELETE FROM embedded_texts WHERE identity = $identity;
DELETE FROM vector_shards WHERE identity = $identity;
DELETE FROM stored_indexes WHERE identity = $identity;
