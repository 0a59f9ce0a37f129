-- neighbors(descriptor, year): one row per descriptor that shares an article with it in that year's subset.
-- Any descriptor and year will do, the descriptor by name, former name, entry term or UI.
-- The parameters are not called descriptor and year, since DuckDB would confuse them with the views' columns.
CREATE MACRO neighbors(of_descriptor, in_year) AS TABLE
WITH asked AS (SELECT lower(trim(of_descriptor)) AS asked_spelling, in_year::INTEGER AS asked_year),
own AS (
    SELECT n.descriptor AS name FROM descriptor_names AS n, asked
    WHERE n.spelling = asked_spelling
    ORDER BY n.priority, n.descriptor <> of_descriptor, n.descriptor
    LIMIT 1
),
spelled AS (SELECT list(d.label_id) AS own_labels FROM label_descriptors AS d, own WHERE d.descriptor = own.name),
asked_part AS (SELECT p.part FROM year_parts AS p, asked WHERE p.year = asked_year),
company AS (
    SELECT unnest(r.labels) AS label_id
    FROM year_records AS r
    SEMI JOIN asked_part USING (part)
    WHERE list_has_any(r.labels, (SELECT own_labels FROM spelled))
)
SELECT
    row_number() OVER (ORDER BY count(*) DESC, d.descriptor) AS rank,
    d.descriptor AS neighbor, d.ui AS neighbor_ui, count(*) AS articles
FROM company
JOIN label_descriptors AS d USING (label_id)
WHERE d.descriptor <> (SELECT name FROM own)
GROUP BY d.descriptor, d.ui
ORDER BY rank;
