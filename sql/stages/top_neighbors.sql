-- One row per descriptor (all, or $descriptor) and each of the $most descriptors that share two or more of its
-- articles in $year most often. The most used descriptors (drop_top) are everybody's neighbours, and are left out.
WITH ranked AS MATERIALIZED (
    SELECT descriptor_id, descriptor, articles, rank, row_number() OVER (ORDER BY descriptor) AS place
    FROM ranked_descriptors
    WHERE year = $year
),
carried AS MATERIALIZED (
    SELECT pmid, place::INTEGER AS place, rank > (SELECT drop_top FROM settings) AS is_telling,
        coalesce(ranked.descriptor = $descriptor::VARCHAR, true) AS is_asked
    FROM (SELECT pmid, unnest(labels) AS label_id FROM year_records SEMI JOIN (FROM year_parts WHERE year = $year) USING (part))
    JOIN label_descriptors USING (label_id)
    JOIN ranked USING (descriptor_id)
),
pairs AS (
    SELECT own.place, other.place AS other_place, count(*) AS shared
    FROM (FROM carried WHERE is_asked) AS own
    JOIN (FROM carried WHERE is_telling) AS other USING (pmid)
    WHERE own.place <> other.place
    GROUP BY ALL
    HAVING shared > 1
),
best AS (
    SELECT place, unnest(max_by({'other_place': other_place, 'shared': shared}, shared * 1000000 - other_place, $most), recursive := true)
    FROM pairs
    GROUP BY place
)
SELECT own.descriptor, $year::INTEGER AS year, other.descriptor AS neighbor, shared / own.articles AS share
FROM best
JOIN ranked AS own USING (place)
JOIN ranked AS other ON other.place = other_place
ORDER BY own.descriptor, share DESC, neighbor
