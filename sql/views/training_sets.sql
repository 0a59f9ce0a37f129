-- One row per article of a study year that has a study descriptor and a text: what models train and predict on.
-- labels: The study descriptors that NLM gave it, by name.
-- label_uis: Their UIs, in the same order.
CREATE VIEW training_sets AS
WITH labelled AS (
    SELECT year, pmid, text_id, list_sort(list({'descriptor': descriptor, 'ui': ui})) AS given
    FROM study_headings
    JOIN study_descriptor_ids USING (descriptor_id)
    GROUP BY year, pmid, text_id
)
SELECT year, pmid, title, abstract, [one.descriptor FOR one IN given] AS labels, [one.ui FOR one IN given] AS label_uis
FROM texts
JOIN labelled USING (pmid, text_id);
