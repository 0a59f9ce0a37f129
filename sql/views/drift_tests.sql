-- One row per signal, model, two years compared and descriptor used in either: whether it changed.
-- Filled by meshdb drift, and empty again once its inputs change.
-- status: 'changed' (an alert), 'stable' (a large change is ruled out) or 'too few to tell'.
-- indexing_method: The only indexing method whose articles were compared; NULL for all articles.
CREATE VIEW drift_tests AS
SELECT
    year_from, year_to, descriptor, ui, signal, model, status, effect, effect_low, effect_high, q_value,
    articles_from, articles_to, indexing_method
FROM current_findings
ORDER BY year_from, year_to, descriptor, signal, model;
