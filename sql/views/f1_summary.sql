-- One row per model and study year that it scored: its F1 over all labels. In the training year, on held-out articles.
-- articles: Articles of the year that the model scored.
CREATE VIEW f1_summary AS
SELECT
    model, year, articles, avg(f1 ORDER BY descriptor) AS macro_f1,
    2 * sum(tp) / nullif(sum(2 * tp + fp + fn), 0) AS micro_f1
FROM f1_scores
GROUP BY model, year, articles
ORDER BY model, year;
