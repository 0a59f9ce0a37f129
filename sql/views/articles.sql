-- One row per PMID: its newest version, from the snapshot with the latest MeSH year.
CREATE VIEW articles AS
WITH recency AS (
    SELECT snapshot_id, row_number() OVER (ORDER BY mesh_year DESC NULLS LAST, kind DESC, snapshot) AS age
    FROM stored_snapshots
),
newest AS (SELECT pmid, arg_min(snapshot_id, age) AS snapshot_id FROM records JOIN recency USING (snapshot_id) GROUP BY pmid)
SELECT pmid, year, journal, title, abstract, indexing_method, completed
FROM records
SEMI JOIN newest USING (pmid, snapshot_id)
LEFT JOIN texts USING (pmid, text_id);
