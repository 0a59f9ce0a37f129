-- of meshdb's views that are gone
-- meshdb verify --mend
SELECT '', count(*)
FROM (SELECT unnest(views) AS name FROM warehouse_format)
ANTI JOIN (
    SELECT view_name AS name FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT function_name FROM duckdb_functions() WHERE NOT internal
) USING (name);
