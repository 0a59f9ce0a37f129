-- One row per two years compared, descriptor, and each of the three neighbours that most plainly came or went.
CREATE VIEW neighbor_changes AS
WITH by_label AS (
    SELECT year_from, year_to, descriptor, ui, year, label_id, count(*) AS articles
    FROM (SELECT year_from, year_to, descriptor, ui, year, unnest(labels) AS label_id FROM compared_headings)
    GROUP BY ALL
),
counts AS (
    SELECT
        year_from, year_to, own.descriptor, own.ui, other.descriptor AS neighbor,
        sum(articles * (year = year_from)::INTEGER)::BIGINT AS earlier,
        sum(articles * (year = year_to)::INTEGER)::BIGINT AS later
    FROM by_label AS own
    JOIN label_descriptors AS other USING (label_id)
    GROUP BY ALL
),
-- Its count with itself, the largest, is its number of articles.
shares AS (
    SELECT
        *, nullif(max(earlier) OVER own, 0) AS articles_from, nullif(max(later) OVER own, 0) AS articles_to,
        earlier / articles_from AS share_from, later / articles_to AS share_to,
        (earlier + later) / (articles_from + articles_to) AS pooled,
        (share_to - share_from) / nullif(sqrt(pooled * (1 - pooled) * (1 / articles_from + 1 / articles_to)), 0) AS z
    FROM counts
    WINDOW own AS (PARTITION BY year_from, year_to, descriptor, ui)
)
SELECT year_from, year_to, descriptor, ui, neighbor, share_from, share_to, earlier, later
FROM shares
WHERE abs(z) >= 3 AND abs(share_to - share_from) >= 0.05 AND greatest(earlier, later) >= 5
QUALIFY row_number() OVER (PARTITION BY year_from, year_to, descriptor, ui, z > 0 ORDER BY abs(z) DESC, neighbor) <= 3;
