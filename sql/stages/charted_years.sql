-- One row per publication year to chart. A year with a few stray articles would swamp the others' shares with noise.
SELECT year, articles
FROM year_totals
WHERE articles >= 0.05 * (SELECT coalesce(max(articles), 0) FROM study_years) OR year IN (SELECT year FROM study_years)
ORDER BY year
