-- One row per study year and fact that bears on all its descriptors at once.
-- fact: 'incomplete', 'indexing depth' or 'automatic indexing'.
-- value: The year's articles, its headings per article, or the share of its articles that were indexed automatically.
-- reference: The same in the later snapshot or the neighbouring year that it is compared with.
-- description: The fact in words.
CREATE VIEW year_facts AS
WITH sizes AS MATERIALIZED (
    SELECT
        year, mesh_year, articles, headings / articles AS depth,
        lag(depth) OVER years AS depth_before, lag(year) OVER years AS year_before,
        -- The last year has no later neighbour, and is held against the two before it.
        least(lag(articles) OVER years, coalesce(lead(articles) OVER years, lag(articles, 2) OVER years)) AS beside
    FROM year_totals
    WINDOW years AS (ORDER BY year)
),
later AS (
    SELECT sizes.year, max(indexed_articles) AS articles, arg_max(snapshot, (indexed_articles, snapshot)) AS snapshot
    FROM sizes
    JOIN parts USING (year)
    JOIN stored_snapshots USING (snapshot_id)
    WHERE kind = 'dump' AND stored_snapshots.mesh_year > sizes.mesh_year
    GROUP BY sizes.year
),
methods AS (
    SELECT
        year, avg((indexing_method <> 'Manual')::INTEGER) AS automatic,
        lag(automatic) OVER (ORDER BY year) AS automatic_before
    FROM study_records
    WHERE indexing_method IS NOT NULL
    GROUP BY year
    HAVING count(*) >= 20
),
facts AS (
    SELECT
        year, 'incomplete' AS fact, sizes.articles AS value, later.articles AS reference,
        format(
            'indexing was incomplete: {:,} articles here, and {:,} in snapshot {}',
            sizes.articles, later.articles, snapshot
        ) AS description,
        1 AS rank
    FROM sizes JOIN later USING (year)
    WHERE sizes.articles < 0.8 * later.articles
    UNION ALL
    SELECT
        year, 'incomplete', articles, beside,
        format('indexing may be incomplete: {:,} articles, and {:,} or more in the years beside it', articles, beside),
        2
    FROM sizes
    WHERE articles < 2 / 3 * beside AND year_before IS NOT NULL
    UNION ALL
    SELECT
        year, 'indexing depth', depth, depth_before,
        format('articles have {:.1f} headings each, against {:.1f} in {}', depth, depth_before, year_before), 1
    FROM sizes
    WHERE abs(ln(depth / depth_before)) > ln(1.15) AND year_before IN (SELECT year FROM study_parts)
    UNION ALL
    -- The shift took several years. It is reported once, in its steepest.
    SELECT
        year, 'automatic indexing', automatic, automatic_before,
        format(
            'automatic indexing rose from {:.0f}% to {:.0f}% of articles; --indexing-method compares like with like',
            100 * automatic_before, 100 * automatic
        ),
        1
    FROM methods
    QUALIFY row_number() OVER (ORDER BY automatic - automatic_before DESC NULLS LAST, year) = 1
        AND automatic > automatic_before AND max(automatic) OVER () - min(automatic) OVER () >= 0.2
)
SELECT year, fact, value, reference, description
FROM facts
SEMI JOIN study_parts USING (year)
QUALIFY row_number() OVER (PARTITION BY year, fact ORDER BY rank) = 1
ORDER BY year, fact;
