-- A model's counts by year and descriptor, over the articles of one indexing method or of all.
SELECT
    year, descriptor, ui, sum(tp)::BIGINT AS tp, sum(fp)::BIGINT AS fp, sum(fn)::BIGINT AS fn,
    sum(articles)::BIGINT AS articles, year > coalesce(any_value(trained_through), 0) AS is_after_training
FROM f1_counts
JOIN stored_models USING (model)
WHERE model = $model AND ($method::VARCHAR IS NULL OR indexing_method = $method)
GROUP BY year, descriptor, ui;
