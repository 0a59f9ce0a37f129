-- One row per study year, study descriptor and neighbour: the study descriptors it most often shares an article with.
-- rank: 1 for the neighbour with the most shared articles; ties break by name.
-- articles: Articles that carry both.
CREATE VIEW cooccurrence_sets AS
WITH carried AS MATERIALIZED (SELECT year, pmid, descriptor_id FROM study_headings),
half AS MATERIALIZED (
    SELECT one.year, one.descriptor_id AS low, other.descriptor_id AS high, count(*) AS articles
    FROM carried AS one
    JOIN carried AS other USING (pmid)
    WHERE one.descriptor_id < other.descriptor_id
    GROUP BY ALL
),
pairs AS (FROM half UNION ALL SELECT year, high, low, articles FROM half)
SELECT
    year, own.descriptor, own.ui,
    row_number() OVER (PARTITION BY year, own.descriptor, own.ui ORDER BY articles DESC, met.descriptor) AS rank,
    met.descriptor AS neighbor, met.ui AS neighbor_ui, articles
FROM pairs
JOIN label_descriptors AS own ON own.label_id = low
JOIN label_descriptors AS met ON met.label_id = high
QUALIFY rank <= (SELECT neighbors FROM settings)
ORDER BY year, own.descriptor, rank;
