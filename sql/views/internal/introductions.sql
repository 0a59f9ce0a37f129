-- One row per UI whose first MeSH year is known, from the loaded releases or from its own date.
CREATE VIEW introductions AS
WITH stated AS (
    SELECT ui, arg_max(introduced, release) AS introduced, min(release) AS first_seen FROM release_descriptors GROUP BY ui
),
added AS (SELECT ui, previous, release AS first_seen FROM release_turnover WHERE before IS NULL)
SELECT
    ui,
    CASE
        WHEN previous IS NULL OR introduced BETWEEN previous + 1 AND first_seen THEN least(introduced, first_seen)
        ELSE first_seen
    END AS release,
    previous IS NOT NULL AS was_seen_added
FROM stated
LEFT JOIN added USING (ui, first_seen)
WHERE introduced IS NOT NULL OR previous IS NOT NULL;
