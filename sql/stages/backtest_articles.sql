-- For each of $uis, a sample of the articles indexed since its introduction that carry it or a host. The draw looks
-- only at the PMID. A descriptor is left out unless $fewest of its sample carry it and as many do not.
WITH drawn AS (
    SELECT ui, pmid, text_id, year, carries
    FROM source_articles
    LEFT JOIN introductions USING (ui)
    WHERE snapshot = $snapshot AND list_contains($uis::VARCHAR[], ui) AND (release IS NULL OR indexed_in >= release)
    QUALIFY row_number() OVER (PARTITION BY ui ORDER BY md5(pmid::VARCHAR)) <= $articles
)
FROM drawn
QUALIFY least(sum(carries::INTEGER) OVER (PARTITION BY ui), sum((NOT carries)::INTEGER) OVER (PARTITION BY ui)) >= $fewest;
