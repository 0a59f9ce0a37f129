-- One row per row of cooccurrence_sets, counted from the articles; none while kept_neighbor_sets has them.
CREATE VIEW unkept_neighbor_sets AS
WITH due AS MATERIALIZED (FROM counted_parts ANTI JOIN kept_neighbor_sets USING (inputs)),
carried AS MATERIALIZED (
    SELECT year, pmid, descriptor_id
    FROM (SELECT year, pmid, unnest(labels) AS label_id FROM year_records SEMI JOIN due USING (part))
    JOIN study_label_ids USING (label_id)
),
half AS MATERIALIZED (
    SELECT one.year, one.descriptor_id AS low, other.descriptor_id AS high, count(*) AS articles
    FROM carried AS one
    JOIN carried AS other USING (pmid)
    WHERE one.descriptor_id < other.descriptor_id
    GROUP BY ALL
),
pairs AS (FROM half UNION ALL SELECT year, high, low, articles FROM half),
ranked AS (
    SELECT
        year, low, high, articles,
        row_number() OVER (PARTITION BY year, low ORDER BY articles DESC, descriptor) AS rank
    FROM pairs
    JOIN label_descriptors ON label_id = high
    QUALIFY rank <= (SELECT neighbors FROM settings)
)
SELECT
    (SELECT any_value(inputs) FROM due) AS inputs,
    year, own.descriptor, own.ui, rank, met.descriptor AS neighbor, met.ui AS neighbor_ui, articles
FROM ranked
JOIN label_descriptors AS own ON own.label_id = low
JOIN label_descriptors AS met ON met.label_id = high;
