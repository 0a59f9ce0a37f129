-- One row per whole release and UI that it has and the whole release before it lacks, or the reverse.
CREATE VIEW release_turnover AS
WITH steps AS (
    SELECT lag(release) OVER (ORDER BY release) AS previous, release FROM releases WHERE NOT is_excerpt
    QUALIFY previous IS NOT NULL
),
later AS (SELECT previous, release, ui, name FROM steps JOIN release_descriptors USING (release)),
earlier AS (SELECT previous, steps.release, ui, name FROM steps JOIN release_descriptors AS old ON old.release = previous)
SELECT previous, release, ui, earlier.name AS before, later.name AS after
FROM later
FULL JOIN earlier USING (previous, release, ui)
WHERE earlier.name IS NULL OR later.name IS NULL;
