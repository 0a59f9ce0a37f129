-- One row per evaluation, run and subset of its descriptors that some judged article carries.
-- run: The labelling or backtest; a labelling has the name of its classifier.
-- macro_f1: The mean of the descriptors' F1.
-- snapshot: The snapshot that the candidates are from.
-- subset: 'all' with a host; their provenances; 'no host'; and in a backtest the 'tuning half' and 'held-out half' of `combined`.
-- descriptors: Descriptors in the subset.
-- positives: NLM's assignments of them among the judged articles.
-- margin: Half the width of a 95% interval for macro_f1, from its standard error over descriptors.
-- precision: The mean precision of the descriptors that were given to any article.
-- recall: The mean recall.
-- silent: Descriptors that were given to no article.
CREATE VIEW weak_summary AS
WITH memberships AS (
    SELECT
        *,
        unnest([
            CASE WHEN has_host THEN 'all' ELSE 'no host' END,
            CASE WHEN has_host THEN provenance END,
            CASE WHEN has_host AND evaluation = 'backtest' THEN
                CASE WHEN contains('02468ace', right(md5(ui), 1)) THEN 'tuning half' ELSE 'held-out half' END
            END
        ]) AS subset
    FROM weak_run_scores
    WHERE tp + fn > 0
)
SELECT
    evaluation, method, encoder, old_year, new_year, snapshot, run, subset,
    count(*) AS descriptors,
    sum(tp + fn)::BIGINT AS positives,
    avg(f1 ORDER BY ui) AS macro_f1,
    1.96 * stddev_samp(f1 ORDER BY ui) / sqrt(count(*)) AS margin,
    avg(tp / nullif(tp + fp, 0) ORDER BY ui) AS "precision",
    avg(tp / (tp + fn) ORDER BY ui) AS recall,
    count(*) FILTER (tp + fp = 0) AS silent
FROM memberships
WHERE subset IS NOT NULL
GROUP BY evaluation, method, encoder, old_year, new_year, snapshot, run, subset
ORDER BY evaluation, method, encoder, old_year, new_year, snapshot, run, subset;
