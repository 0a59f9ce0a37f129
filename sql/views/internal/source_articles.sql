-- One row per snapshot, descriptor and article that carries it or one of its candidate_sources.
CREATE VIEW source_articles AS
-- The name is joined first, so that a filter on it spares the other descriptors' work.
WITH family AS (
    SELECT descriptor, ui, via, unnest([source_ui, ui]) AS member FROM candidate_sources JOIN newest_names USING (ui)
),
members AS (
    SELECT DISTINCT family.descriptor, family.ui, via, label_id, member = family.ui AS is_own
    FROM family
    JOIN label_descriptors ON label_descriptors.ui = member
)
SELECT snapshot, descriptor, ui, via, pmid, text_id, year, indexed_in, bool_or(is_own) AS carries
FROM (SELECT snapshot, pmid, text_id, year, indexed_in, unnest(labels) AS label_id FROM indexed_records)
JOIN members USING (label_id)
GROUP BY snapshot, descriptor, ui, via, pmid, text_id, year, indexed_in;
