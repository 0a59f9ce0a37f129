-- One row per snapshot and article with headings and a text. Without a completion date, it was indexed when published.
CREATE VIEW indexed_records AS
SELECT snapshot, pmid, text_id, year, coalesce(year(completed), year) AS indexed_in, labels
FROM records
JOIN (SELECT part, snapshot FROM parts JOIN stored_snapshots USING (snapshot_id)) USING (part)
WHERE len(labels) > 0 AND text_id IS NOT NULL;
