-- years of a snapshot whose stored counts disagree with its articles
-- meshdb verify --mend
WITH counted AS (SELECT part, count(*) AS articles, sum(len(labels)) AS headings FROM records GROUP BY part),
summed AS (SELECT part, sum(articles) AS headings FROM label_counts GROUP BY part)
SELECT '', count(*)
FROM counted
FULL JOIN parts USING (part)
FULL JOIN summed USING (part)
WHERE counted.articles IS DISTINCT FROM parts.articles
    OR counted.headings IS DISTINCT FROM parts.headings
    OR counted.headings IS DISTINCT FROM coalesce(summed.headings, 0);
