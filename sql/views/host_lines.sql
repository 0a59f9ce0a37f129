-- One row per heading named in a descriptor's Previous Indexing or Public MeSH Note, resolved or not.
-- field: 'previous_indexing' or 'public_note'.
-- line: The line or clause as NLM wrote it.
-- written: The heading as the line writes it; NULL for prose that names none.
-- outcome: 'host', 'former name' (of the descriptor itself), 'prose', or 'unresolved' (no loaded release has it).
CREATE VIEW host_lines AS
WITH mentions AS MATERIALIZED (
    SELECT host_mentions.*, lower(host) AS spelling, coalesce(release, 9999) - 1 AS year_before
    FROM host_mentions
    LEFT JOIN introductions USING (ui)
),
names AS (
    SELECT release, ui, lower(name) AS spelling, false AS is_term FROM release_descriptors
    UNION ALL
    SELECT release, ui, lower(unnest(entry_terms)), true FROM release_descriptors
),
-- A name is read as of the year before the descriptor arrived, or as near to it as the loaded releases allow.
meanings AS (
    SELECT mentions.ui, spelling, min((is_term, abs(release - year_before), release, names.ui))[4] AS meant
    FROM (SELECT DISTINCT ui, spelling, year_before FROM mentions) AS mentions
    JOIN names USING (spelling)
    GROUP BY mentions.ui, spelling
),
judged AS (
    SELECT
        ui, field, line, host AS written, meant,
        CASE
            WHEN host IS NULL THEN 'prose'
            WHEN kind = 'former_name' OR meant = ui THEN 'former name'
            WHEN meant IS NULL THEN 'unresolved'
            ELSE 'host'
        END AS outcome
    FROM mentions
    LEFT JOIN meanings USING (ui, spelling)
)
SELECT own.descriptor, own.ui, field, line, written, outcome, older.descriptor AS host, older.ui AS host_ui
FROM judged
JOIN newest_names AS own USING (ui)
LEFT JOIN newest_names AS older ON older.ui = CASE WHEN outcome = 'host' THEN meant END
ORDER BY own.descriptor, field, line, written;
