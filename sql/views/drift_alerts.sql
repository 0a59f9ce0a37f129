-- One row per signal, model, two years compared and descriptor that changed between them; sources first, by effect.
-- Filled by meshdb drift, and empty again once its inputs change.
-- source: For context: the descriptor itself, or the one whose change it only echoes.
-- source_ui: The source's UI.
-- description: The change in words.
-- neighbor: For context: the descriptor that came or went.
-- value_from: In the earlier year: the share of its articles with the neighbour, its share of all articles, or its F1.
-- value_to: The same in the later year.
-- is_slow: Whether it shows only against the first year, and in no pair of consecutive years.
-- shape: 'step', 'trend' or 'blip'; NULL with fewer than three years.
-- cause: The likely cause: 'vocabulary', 'indexing', 'literature', 'echo' or 'undecided'.
-- evidence: Why that cause, in words.
-- indexing_method: The only indexing method whose articles were compared; NULL for all articles.
CREATE VIEW drift_alerts AS
WITH alerts AS MATERIALIZED (FROM alert_evidence),
-- A change in F1 has the cause of the change in its labels, if there was one.
label_causes AS (
    SELECT scores.descriptor, scores.model, scores.year_from, scores.year_to, labels.cause, labels.description
    FROM alerts AS scores
    JOIN alerts AS labels ON labels.descriptor = scores.descriptor
    WHERE scores.signal = 'f1' AND labels.signal <> 'f1'
        AND labels.year_from < scores.year_to AND scores.year_from < labels.year_to
    QUALIFY row_number() OVER (
        PARTITION BY scores.descriptor, scores.model, scores.year_from, scores.year_to
        ORDER BY labels.cause = 'undecided', labels.q_value, labels.signal, labels.year_to
    ) = 1
)
SELECT
    year_from, year_to, descriptor, ui, signal, model, effect, effect_low, effect_high, q_value, source, source_ui,
    articles_from, articles_to, alerts.description, neighbor, neighbor_ui, value_from, value_to, is_slow, shape,
    coalesce(alerts.cause, label_causes.cause, 'undecided') AS cause,
    coalesce(
        evidence,
        'its labels changed at the same time: ' || label_causes.description,
        'no change in its usage or company was found, which points to the model or the wording of the texts'
    ) AS evidence,
    indexing_method
FROM alerts
LEFT JOIN label_causes USING (descriptor, model, year_from, year_to)
ORDER BY
    coalesce(source = descriptor, false) DESC, signal = 'context', signal DESC,
    -- Usage goes by the factor that its interval assures, or every rarity that vanished would come first.
    CASE
        WHEN signal <> 'usage' THEN abs(effect)
        WHEN effect > 0 THEN 1 + effect_low
        ELSE 1 / (1 + effect_high)
    END DESC NULLS LAST,
    q_value, descriptor, year_to, model;
