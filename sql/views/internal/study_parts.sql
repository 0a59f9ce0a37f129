-- One row per study year: the part of a snapshot that it is read from.
CREATE VIEW study_parts AS
SELECT year_parts.*
FROM year_parts, settings, default_years
WHERE year BETWEEN coalesce(settings.first_year, default_years.first_year)
    AND coalesce(settings.last_year, default_years.last_year);
