-- One row per model, study year that it scored, and label: F1 on the articles it was given and did not train on.
-- articles: Articles of the year that the model scored.
CREATE VIEW f1_scores AS
SELECT
    model, year, descriptor, ui, sum(tp)::BIGINT AS tp, sum(fp)::BIGINT AS fp, sum(fn)::BIGINT AS fn,
    2 * sum(tp) / nullif(sum(2 * tp + fp + fn), 0) AS f1, sum(articles)::BIGINT AS articles
FROM f1_counts
GROUP BY model, year, descriptor, ui
ORDER BY model, year, descriptor;
