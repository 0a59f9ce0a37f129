-- One row per descriptor that has either: its newest Previous Indexing and Public MeSH Note.
SELECT
    ui, arg_max(name, release) AS name,
    arg_max(previous_indexing, release) AS lines, nullif(arg_max(public_note, release), '') AS note
FROM release_descriptors
GROUP BY ui
HAVING len(lines) > 0 OR note IS NOT NULL
ORDER BY ui;
