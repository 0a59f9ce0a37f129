-- One row: how much of `imported` the warehouse could match.
WITH pmids AS (SELECT DISTINCT pmid FROM imported),
own AS (SELECT coalesce(name, labels.ui) AS label, is_known FROM labels JOIN label_descriptors USING (label_id) WHERE model_id = $model_id)
SELECT
    (SELECT count(*) FROM pmids) AS pmids,
    (SELECT count(*) FROM pmids ANTI JOIN study_records USING (pmid)) AS unmatched_pmids,
    count(*) AS labels,
    coalesce(list(label ORDER BY label) FILTER (NOT is_known), []) AS unmatched_labels
FROM own;
