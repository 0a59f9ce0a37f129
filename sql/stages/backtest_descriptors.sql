-- The descriptors that a backtest may take, in an order that has nothing to do with their subject.
SELECT ui
FROM label_counts
JOIN parts USING (part)
JOIN stored_snapshots USING (snapshot_id)
JOIN label_descriptors USING (label_id)
JOIN introductions USING (ui)
SEMI JOIN hosts USING (ui)
WHERE snapshot = $snapshot AND release >= $since
GROUP BY ui
HAVING sum(label_counts.articles) >= $fewest
ORDER BY md5(ui);
