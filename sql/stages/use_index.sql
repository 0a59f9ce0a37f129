-- Makes an index the latest, under the name that its encoder goes by now.
DELETE FROM stored_indexes WHERE identity = $identity;
INSERT INTO stored_indexes SELECT $identity, $encoder, $dimension, coalesce(max(used), 0) + 1 FROM stored_indexes;
