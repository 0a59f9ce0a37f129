-- Lists an index that is new, so that its folder is no leftover. It becomes the latest only with its vectors.
INSERT INTO stored_indexes
SELECT $identity, $encoder, $dimension, 0 WHERE $identity NOT IN (SELECT identity FROM stored_indexes);
