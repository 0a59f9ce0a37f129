-- One row per model, study year that it scored, and label with an F1: its 95% interval.
-- f1_low: The lower end. F1 is 2J / (1 + J) for J = tp / (tp + fp + fn), and the interval is Wilson's for J.
-- f1_high: The upper end.
CREATE VIEW f1_intervals AS
WITH wilson AS (
    SELECT
        *, tp + fp + fn AS cases,
        (tp + 1.96 ^ 2 / 2) / (cases + 1.96 ^ 2) AS centre,
        1.96 * sqrt(tp * (fp + fn) / cases + 1.96 ^ 2 / 4) / (cases + 1.96 ^ 2) AS reach
    FROM f1_scores
    WHERE f1 IS NOT NULL
)
SELECT
    model, year, descriptor, ui, f1,
    greatest(0, 2 * (centre - reach) / (1 + centre - reach)) AS f1_low,
    least(1, 2 * (centre + reach) / (1 + centre + reach)) AS f1_high
FROM wilson
ORDER BY model, year, descriptor;
