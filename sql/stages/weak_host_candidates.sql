-- The candidates of the `targets` (ui, divide) from their hosts, and with $parents from the tree parents of the rest.
SELECT ui, pmid, text_id, year
FROM weak_candidates
JOIN targets USING (ui)
WHERE snapshot = $snapshot AND list_contains($uis::VARCHAR[], ui) AND (via = 'host' OR $parents)
    AND (divide IS NULL OR indexed_in < divide);
