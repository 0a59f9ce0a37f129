-- outputs of model {subject} that have scores and no label
-- meshdb drop model {subject}, then train or import it again
SELECT model, count(*)
FROM (SELECT DISTINCT model_id, unnest(positions) AS position FROM scored_texts)
ANTI JOIN labels USING (model_id, position)
JOIN stored_models USING (model_id)
GROUP BY model;
