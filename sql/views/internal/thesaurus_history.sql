-- One row per descriptor and change that MeSH made to it or to a relative, in words; empty while the alerts are stale.
CREATE VIEW thesaurus_history AS
SELECT
    descriptor, ui, since_release, release, relation, related,
    CASE change
        WHEN 'renamed' THEN 'renamed from ' || before
        WHEN 'moved' THEN format('moved from under {} to under {}', before, after)
        WHEN 'added' THEN change
        WHEN 'removed' THEN change
        ELSE replace(change, '_', ' ') || coalesce(' now reads: ' || nullif(after, ''), ' deleted')
    END AS happened
FROM thesaurus_events
WHERE EXISTS (FROM current_alert_runs WHERE run_model = '');
