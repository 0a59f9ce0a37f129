-- neighbors(descriptor, year): one row per descriptor that shares an article with it in that year's subset.
-- Any descriptor and year will do, the descriptor by name, former name, entry term or UI.
-- The parameters are not called descriptor and year, since DuckDB would confuse them with the views' columns.
CREATE MACRO neighbors(of_descriptor, in_year) AS TABLE
WITH own AS MATERIALIZED (
    SELECT n.descriptor AS name FROM descriptor_names AS n
    WHERE n.spelling = lower(trim(of_descriptor))
    ORDER BY n.priority, n.descriptor <> of_descriptor, n.descriptor
    LIMIT 1
),
spelled AS (SELECT d.label_id FROM label_descriptors AS d JOIN own ON d.descriptor = own.name),
asked_part AS (SELECT p.part FROM year_parts AS p WHERE p.year = in_year::INTEGER),
company AS (
    SELECT unnest(labels) AS label_id
    FROM (SELECT r.labels, unnest(r.labels) AS label_id FROM year_records AS r SEMI JOIN asked_part USING (part))
    SEMI JOIN spelled USING (label_id)
)
SELECT
    row_number() OVER (ORDER BY count(*) DESC, d.descriptor) AS rank,
    d.descriptor AS neighbor, d.ui AS neighbor_ui, count(*) AS articles
FROM company
JOIN label_descriptors AS d USING (label_id)
WHERE d.descriptor <> (SELECT name FROM own)
GROUP BY d.descriptor, d.ui
ORDER BY rank;
