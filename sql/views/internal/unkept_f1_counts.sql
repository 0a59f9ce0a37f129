-- One row per row of f1_counts, counted from the predictions; none for a model while kept_f1_counts has its rows.
CREATE VIEW unkept_f1_counts AS
WITH due AS MATERIALIZED (FROM counted_models ANTI JOIN kept_f1_counts USING (inputs)),
-- Gated here, at the source, no article is read while no model is due.
due_parts AS MATERIALIZED (SELECT part FROM study_parts WHERE EXISTS (FROM due)),
outputs AS MATERIALIZED (
    SELECT DISTINCT inputs, model_id, model, descriptor_id, descriptor, ui FROM model_descriptors JOIN due USING (model_id)
),
given AS MATERIALIZED (
    SELECT model_id, year, coalesce(indexing_method, '') AS indexing_method, pmid, wording
    FROM (FROM model_articles SEMI JOIN due_parts USING (part))
    SEMI JOIN (FROM unseen_texts SEMI JOIN due USING (model_id)) USING (pmid, model_id, wording)
),
carried AS MATERIALIZED (
    SELECT model_id, pmid, descriptor_id
    FROM (SELECT pmid, unnest(labels) AS label_id FROM year_records SEMI JOIN due_parts USING (part))
    JOIN (SELECT model_id, label_id, descriptor_id FROM outputs JOIN label_descriptors USING (descriptor_id))
        USING (label_id)
),
-- Two of a model's outputs may have come to mean one descriptor.
predicted AS MATERIALIZED (
    SELECT DISTINCT model_id, pmid, wording, descriptor_id FROM unseen_scores JOIN due USING (model_id) WHERE score >= cutoff
),
positives AS (
    SELECT model_id, year, indexing_method, descriptor_id, count(*) AS positives
    FROM carried
    JOIN given USING (pmid, model_id)
    GROUP BY ALL
),
alarms AS (
    SELECT model_id, year, indexing_method, descriptor_id, count(*) AS alarms, count(is_hit) AS hits
    FROM predicted
    JOIN given USING (pmid, model_id, wording)
    LEFT JOIN (SELECT *, true AS is_hit FROM carried) USING (pmid, model_id, descriptor_id)
    GROUP BY ALL
)
SELECT
    inputs, model, year, indexing_method, descriptor, ui,
    coalesce(hits, 0) AS tp, coalesce(alarms, 0) - tp AS fp, coalesce(positives, 0) - tp AS fn, articles
FROM (SELECT model_id, year, indexing_method, count(*) AS articles FROM given GROUP BY ALL)
JOIN outputs USING (model_id)
LEFT JOIN positives USING (model_id, year, indexing_method, descriptor_id)
LEFT JOIN alarms USING (model_id, year, indexing_method, descriptor_id);
