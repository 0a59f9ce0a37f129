-- One row per method, encoder, period and candidate article, with its weak labels. Model-labelled, not NLM's.
-- snapshot: The snapshot that the article is from.
-- labels: The new descriptors that it was given, by name; empty for a negative example.
-- label_uis: Their UIs, in the same order.
-- candidate_for: The new descriptors that it was considered for.
-- labelled: Always 'model-labelled'.
CREATE VIEW weak_training_sets AS
WITH candidates AS (
    SELECT
        method, encoder, old_year, new_year, snapshot, pmid,
        coalesce(list(descriptor ORDER BY descriptor) FILTER (is_labelled), []) AS given,
        coalesce(list(ui ORDER BY descriptor) FILTER (is_labelled), []) AS given_uis,
        list(descriptor ORDER BY descriptor) AS candidate_for
    FROM weak_candidate_scores
    -- A join, so that the plan shows that no evidence sentence is passed on.
    LEFT JOIN (SELECT method, encoder, old_year, new_year, snapshot, pmid, ui, true AS is_labelled FROM weak_labels)
        USING (method, encoder, old_year, new_year, snapshot, pmid, ui)
    GROUP BY method, encoder, old_year, new_year, snapshot, pmid
)
SELECT
    method, encoder, old_year, new_year, snapshot, pmid, year, title, abstract, given AS labels, given_uis AS label_uis,
    candidate_for, 'model-labelled' AS labelled
FROM candidates
JOIN stored_snapshots USING (snapshot)
JOIN records USING (snapshot_id, pmid)
JOIN texts USING (pmid, text_id);
