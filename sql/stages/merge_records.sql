-- Adds the `staged` records to a snapshot. Rival records of a PMID are ranked by what they hold, never by when
-- they were loaded, so the order of loading changes nothing.
CREATE OR REPLACE TEMP VIEW arrivals AS
SELECT
    (snapshot_id * 10000 + coalesce(year, 0))::INTEGER AS part,
    snapshot_id, year, pmid, text_id, journal, labels, NULL::INTEGER[] AS repeated_labels, major_labels,
    indexing_method, completed, revised, version, file_id, position, state
FROM staged
JOIN stored_files USING (file_id);

CREATE OR REPLACE TEMP TABLE contested AS
SELECT pmid FROM staged GROUP BY pmid HAVING count(*) > 1 OR min(state) <> 'live'
UNION
SELECT pmid FROM records SEMI JOIN staged USING (pmid) WHERE snapshot_id = $snapshot_id
UNION
SELECT pmid FROM shadowed_records SEMI JOIN staged USING (pmid) WHERE snapshot_id = $snapshot_id;

CREATE OR REPLACE TEMP TABLE rivals AS
SELECT *, true AS is_new FROM arrivals SEMI JOIN contested USING (pmid)
UNION ALL
SELECT *, 'live', false FROM records SEMI JOIN contested USING (pmid) WHERE snapshot_id = $snapshot_id
UNION ALL
SELECT *, false FROM shadowed_records SEMI JOIN contested USING (pmid) WHERE snapshot_id = $snapshot_id;

CREATE OR REPLACE TEMP TABLE winners AS
WITH ranked AS (
    SELECT
        rivals.rowid AS rival, pmid, version, state,
        file_number IS NOT NULL OR revised IS NOT NULL AS is_dated
    FROM rivals
    JOIN stored_files USING (file_id)
    QUALIFY row_number() OVER (
        PARTITION BY pmid, version
        ORDER BY
            file_number DESC NULLS LAST, state = 'deleted' DESC, revised DESC NULLS LAST, len(labels) > 0 DESC,
            position DESC, digest DESC, state = 'live' DESC, is_new
    ) = 1
)
SELECT
    rival, is_dated,
    state = 'live' AND version = max(version) FILTER (state <> 'deleted') OVER (PARTITION BY pmid) AS is_shown
FROM ranked;

DELETE FROM records WHERE snapshot_id = $snapshot_id AND pmid IN (FROM contested);
DELETE FROM shadowed_records WHERE snapshot_id = $snapshot_id AND pmid IN (FROM contested);

INSERT INTO records
SELECT * EXCLUDE (state) FROM arrivals ANTI JOIN contested USING (pmid)
UNION ALL
SELECT rivals.* EXCLUDE (state, is_new) FROM rivals JOIN winners ON rival = rivals.rowid WHERE is_shown
ORDER BY part, pmid;

-- An undated record outside the loaded years outranks no later file, so millions of them need not be kept.
INSERT INTO shadowed_records
SELECT rivals.* EXCLUDE (is_new)
FROM rivals
JOIN winners ON rival = rivals.rowid
WHERE NOT is_shown AND (is_dated OR state <> 'outside');

CREATE OR REPLACE TEMP TABLE released_texts AS
SELECT pmid, text_id FROM rivals WHERE text_id IS NOT NULL
EXCEPT
SELECT pmid, text_id FROM rivals JOIN winners ON rival = rivals.rowid;

CREATE OR REPLACE TEMP TABLE changed_parts AS
SELECT part FROM arrivals WHERE state = 'live' UNION SELECT part FROM rivals WHERE NOT is_new;
