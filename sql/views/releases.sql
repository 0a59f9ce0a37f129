-- One row per loaded MeSH release.
-- descriptors: Descriptors loaded for it.
-- is_excerpt: Whether it has under a tenth of the largest release's descriptors. What an excerpt lacks is not removed.
CREATE VIEW releases AS
SELECT release, count(*) AS descriptors, count(*) < max(count(*)) OVER () / 10 AS is_excerpt
FROM release_descriptors
GROUP BY release
ORDER BY release;
