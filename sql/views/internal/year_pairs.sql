-- One row per study year but the first, with the study year before it.
CREATE VIEW year_pairs AS
SELECT lag(year) OVER (ORDER BY year) AS year_from, year AS year_to FROM study_parts QUALIFY year_from IS NOT NULL;
