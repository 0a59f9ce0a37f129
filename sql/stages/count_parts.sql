-- Recounts `changed_parts`. First, where two of a record's labels mean one descriptor, one is set aside, so that no
-- view has to count distinct descriptors.
CREATE OR REPLACE TEMP TABLE shared_labels AS
SELECT label_id, descriptor_id, snapshot_id
FROM labels
JOIN label_descriptors USING (label_id)
SEMI JOIN (SELECT part // 10000 AS snapshot_id FROM changed_parts) USING (snapshot_id)
QUALIFY count(*) OVER (PARTITION BY snapshot_id, descriptor_id) > 1;

CREATE OR REPLACE TEMP TABLE respelled AS
WITH changed AS NOT MATERIALIZED (FROM records SEMI JOIN changed_parts USING (part)),
suspects AS (
    SELECT part, pmid
    FROM (SELECT part, pmid, unnest(labels) AS label_id FROM changed WHERE EXISTS (FROM shared_labels))
    JOIN shared_labels USING (label_id)
    GROUP BY part, pmid, descriptor_id
    HAVING count(*) > 1
    UNION
    SELECT part, pmid FROM changed WHERE repeated_labels IS NOT NULL
),
spellings AS (
    SELECT part, pmid, major_labels, unnest(labels || coalesce(repeated_labels, [])) AS label_id
    FROM changed
    SEMI JOIN suspects USING (part, pmid)
),
ranked AS (
    SELECT
        part, pmid, label_id,
        row_number() OVER (
            PARTITION BY part, pmid, descriptor_id ORDER BY list_contains(major_labels, label_id) DESC, label_id
        ) = 1 AS is_first
    FROM spellings
    JOIN label_descriptors USING (label_id)
)
SELECT part, pmid, list(label_id) FILTER (is_first) AS kept, list(label_id) FILTER (NOT is_first) AS set_aside
FROM ranked
GROUP BY part, pmid;

UPDATE records SET labels = kept, repeated_labels = set_aside
FROM respelled
WHERE records.part = respelled.part AND records.pmid = respelled.pmid;

DELETE FROM label_counts WHERE part IN (FROM changed_parts);
INSERT INTO label_counts
WITH by_label AS (
    SELECT part, label_id, count(*) AS articles
    FROM (SELECT part, unnest(labels) AS label_id FROM records SEMI JOIN changed_parts USING (part))
    GROUP BY part, label_id
)
SELECT part, min(label_id), sum(articles)
FROM by_label
JOIN label_descriptors USING (label_id)
GROUP BY part, descriptor_id
ORDER BY ALL;

DELETE FROM parts WHERE part IN (FROM changed_parts);
INSERT INTO parts (part, snapshot_id, year, articles, indexed_articles, headings)
SELECT part, snapshot_id, year, count(*), count(*) FILTER (len(labels) > 0), sum(len(labels))
FROM records
SEMI JOIN changed_parts USING (part)
GROUP BY part, snapshot_id, year;
