-- One row per publication year, in the study or not, and descriptor used in it, with the year's totals.
CREATE VIEW descriptor_usage AS
SELECT
    year, descriptor, ui, part_usage.articles,
    year_totals.articles AS year_articles, headings AS year_headings, snapshot
FROM part_usage
JOIN year_totals USING (part)
ORDER BY year, descriptor;
