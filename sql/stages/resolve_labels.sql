-- Decides which descriptor each label means. Releases, and headings that come with both name and UI, say which UI
-- a name had in which year; a name that passed from one UI to another is read as of its own label's year.
CREATE OR REPLACE TEMP TABLE sightings AS
SELECT release, ui, name, true AS is_official FROM release_descriptors
UNION ALL
SELECT DISTINCT mesh_year, ui, name, false FROM labels
WHERE snapshot_id IS NOT NULL AND name IS NOT NULL AND ui IS NOT NULL;

DELETE FROM newest_names;
INSERT INTO newest_names
WITH newest AS (
    SELECT ui, max((coalesce(release, 0), is_official, name)) AS sighting, sighting[3] AS name
    FROM sightings
    GROUP BY ui
)
SELECT
    ui,
    CASE
        WHEN row_number() OVER (PARTITION BY lower(name) ORDER BY sighting DESC, ui DESC) = 1 THEN name
        ELSE name || ' (' || ui || ')'
    END
FROM newest;

CREATE OR REPLACE TEMP TABLE meanings AS
WITH spellings AS (SELECT DISTINCT lower(name) AS spelling, mesh_year FROM labels WHERE ui IS NULL),
names AS MATERIALIZED (SELECT lower(name) AS spelling, release, ui, is_official FROM sightings),
unnamed AS MATERIALIZED (FROM spellings ANTI JOIN names USING (spelling)),
-- NLM keeps a former name as an entry term, so one recent release is enough to follow most renames.
entry_terms AS (
    SELECT lower(term) AS spelling, release, ui, true AS is_official
    FROM (SELECT release, ui, unnest(entry_terms) AS term FROM release_descriptors WHERE EXISTS (FROM unnamed))
),
candidates AS (
    FROM spellings JOIN names USING (spelling)
    UNION ALL
    FROM unnamed JOIN entry_terms USING (spelling)
)
SELECT
    spelling, mesh_year,
    min((abs(coalesce(mesh_year, 9999) - coalesce(release, 0)), NOT is_official, coalesce(release, 0), ui))[4] AS ui
FROM candidates
GROUP BY spelling, mesh_year;

CREATE OR REPLACE TEMP TABLE resolved AS
WITH identified AS (
    SELECT label_id, snapshot_id, kind, name, coalesce(labels.ui, meanings.ui) AS ui
    FROM labels
    LEFT JOIN stored_snapshots USING (snapshot_id)
    LEFT JOIN meanings
        ON labels.ui IS NULL AND spelling = lower(name)
        AND coalesce(meanings.mesh_year, 0) = coalesce(labels.mesh_year, 0)
),
-- A dump spells a name as NLM did. Any other spelling may have been typed, so its letter case does not count.
recased AS (
    SELECT
        label_id, snapshot_id, ui,
        CASE WHEN bool_or(kind = 'dump') OVER (PARTITION BY ui, name) THEN name ELSE coalesce(
            min(name) FILTER (kind = 'dump') OVER folded,
            min(name) FILTER (kind IS NOT NULL) OVER folded,
            min(name) OVER folded
        ) END AS name
    FROM identified
    WINDOW folded AS (PARTITION BY ui, lower(name))
)
SELECT
    label_id,
    coalesce(min(label_id) FILTER (snapshot_id IS NOT NULL) OVER same, max(label_id) OVER same) AS descriptor_id,
    coalesce(descriptor, min(name) OVER same, ui) AS descriptor,
    ui,
    newest_names.ui IS NOT NULL OR count(snapshot_id) OVER same > 0 AS is_known
FROM recased
LEFT JOIN newest_names USING (ui)
WINDOW same AS (PARTITION BY coalesce(ui, ' ' || name));

-- Snapshots in which two labels became one descriptor, or ceased to be.
CREATE OR REPLACE TEMP TABLE regrouped AS
WITH groupings AS (
    SELECT
        snapshot_id,
        min(label_id) OVER (PARTITION BY snapshot_id, resolved.descriptor_id) AS head_now,
        min(label_id) OVER (PARTITION BY snapshot_id, coalesce(previous.descriptor_id, -label_id)) AS head_before
    FROM labels
    JOIN resolved USING (label_id)
    LEFT JOIN label_descriptors AS previous USING (label_id)
    WHERE snapshot_id IS NOT NULL
)
SELECT DISTINCT snapshot_id FROM groupings WHERE head_now <> head_before;

DELETE FROM label_descriptors;
INSERT INTO label_descriptors FROM resolved ORDER BY label_id;
