-- One row per study year: the snapshot that it comes from.
-- articles: Indexed articles in the year's subset.
CREATE VIEW study_years AS
SELECT year, snapshot, mesh_year, articles FROM year_totals SEMI JOIN study_parts USING (part) ORDER BY year;
