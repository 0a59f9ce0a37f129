-- The runs of an index's vectors whose articles pass every filter that is not NULL.
WITH passing AS (
    SELECT pmid, text_id, labels
    FROM records
    JOIN stored_snapshots USING (snapshot_id)
    WHERE ($first_year::INTEGER IS NULL OR year BETWEEN $first_year::INTEGER AND $last_year::INTEGER)
        AND ($snapshot::VARCHAR IS NULL OR snapshot = $snapshot::VARCHAR)
        AND ($indexed_before::INTEGER IS NULL OR coalesce(year(completed), year) < $indexed_before::INTEGER)
        AND ($label_ids::INTEGER[] IS NULL OR list_has_any(labels, $label_ids::INTEGER[]))
)
SELECT first_vector, len(starts) AS vectors
FROM (FROM embedded_texts WHERE identity = $identity)
SEMI JOIN passing USING (pmid, text_id);
