-- One row per descriptor and fact that meshdb explain shows. Filter it by descriptor, since the whole is large.
-- fact: 'usage', 'f1', 'alert', 'neighbor', 'thesaurus', 'reindexed' or 'example'.
-- year_from: The earlier of the two years or MeSH releases compared; NULL for a fact about one year.
-- year_to: The later of them, or the one year.
-- subject: The model, signal, neighbour, relative, later snapshot or PMID that the fact is about.
-- articles: The articles behind the fact: those of the later year, where there are two.
-- value: A share of articles, an F1, an effect, the change in a neighbour's share, or the share that was re-indexed.
-- description: The fact in words.
CREATE VIEW descriptor_history AS
SELECT
    descriptor, ui, 'usage' AS fact, NULL::INTEGER AS year_from, year AS year_to, NULL::VARCHAR AS subject,
    articles, articles / year_articles AS value, format('{:,} of {:,} articles', articles, year_articles) AS description
FROM descriptor_usage
UNION ALL
SELECT descriptor, ui, 'f1', NULL, year, model, articles, f1, format('F1 {:.2f}', f1)
FROM tested_f1
SEMI JOIN current_alert_runs ON run_model = model
UNION ALL
SELECT
    descriptor, ui, 'alert', year_from, year_to, concat_ws(' of ', signal, model), articles_to, effect,
    format('{}. Likely cause: {}; {}', description, cause, evidence)
FROM drift_alerts
UNION ALL
SELECT
    own.descriptor, own.ui, 'neighbor', year_from, year_to, neighbor, later, share_to - share_from,
    concat_ws(
        '; ',
        format('{}: on {:.0f}% of its articles, then {:.0f}%', neighbor, 100 * share_from, 100 * share_to),
        string_agg(format('MeSH {}: {}', release, happened), '; ' ORDER BY release, happened)
    )
FROM neighbor_changes AS own
LEFT JOIN (FROM thesaurus_history WHERE relation = 'itself') AS theirs
    ON theirs.descriptor = neighbor AND release >= year_from AND since_release <= year_to
GROUP BY own.descriptor, own.ui, year_from, year_to, neighbor, later, share_from, share_to
UNION ALL
SELECT
    descriptor, ui, 'thesaurus', since_release, release, related, NULL, NULL,
    CASE relation
        WHEN 'itself' THEN happened
        WHEN 'successor' THEN format('{}, whose articles were indexed under it before: {}', related, happened)
        ELSE format('its {} {}: {}', relation, related, happened)
    END
FROM thesaurus_history
UNION ALL
SELECT
    descriptor, ui, 'reindexed', NULL, year, later_snapshot,
    kept + lost + gained, (lost + gained) / (kept + lost + gained),
    format(
        'from snapshot {} to {}, {:,} articles kept it, {:,} lost it and {:,} gained it',
        snapshot, later_snapshot, kept, lost, gained
    )
FROM reindexing
UNION ALL
SELECT
    descriptor, ui, 'example', year_from, year_to, pmid::VARCHAR, NULL, NULL,
    concat_ws('  ', year, 'PMID ' || pmid, title)
FROM example_articles;
