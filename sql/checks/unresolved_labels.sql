-- labels that do not mean exactly one descriptor
-- meshdb verify --mend
SELECT '', count(*)
FROM labels
FULL JOIN (SELECT label_id, count(*) AS meanings FROM label_descriptors GROUP BY label_id) AS resolved USING (label_id)
WHERE labels.label_id IS NULL OR meanings IS DISTINCT FROM 1;
