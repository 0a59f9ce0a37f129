-- One row per weak labelling or backtest: a digest of what it would be made from now.
CREATE VIEW weak_inputs AS
SELECT stage, subject, concat(older.digest, newer.digest) AS inputs
FROM weak_runs
LEFT JOIN snapshot_digests AS older ON older.snapshot = weak_runs.snapshot
LEFT JOIN snapshot_digests AS newer ON newer.snapshot = test_snapshot;
