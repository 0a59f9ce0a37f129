-- Those of the `found` pairs (ui, pmid, text_id) whose article is old enough for the target, and lacks it.
WITH own_labels AS (SELECT ui, list(label_id) AS own FROM label_descriptors SEMI JOIN targets USING (ui) GROUP BY ui)
SELECT DISTINCT ui, pmid, text_id, year
FROM found
JOIN indexed_records USING (pmid, text_id)
JOIN targets USING (ui)
LEFT JOIN own_labels USING (ui)
WHERE snapshot = $snapshot AND (divide IS NULL OR indexed_in < divide) AND NOT list_has_any(labels, coalesce(own, []));
