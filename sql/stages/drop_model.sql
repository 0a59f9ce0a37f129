DELETE FROM scored_texts WHERE model_id IN (SELECT model_id FROM stored_models WHERE model = $model);
DELETE FROM training_articles WHERE model_id IN (SELECT model_id FROM stored_models WHERE model = $model);
DELETE FROM label_descriptors WHERE label_id IN (
    SELECT label_id FROM labels JOIN stored_models USING (model_id) WHERE model = $model
);
DELETE FROM labels WHERE model_id IN (SELECT model_id FROM stored_models WHERE model = $model);
DELETE FROM ranked_changes WHERE model = $model;
DELETE FROM drift_findings WHERE model = $model;
DELETE FROM tested_f1 WHERE model = $model;
DELETE FROM kept_f1_counts WHERE model = $model;
DELETE FROM runs WHERE subject = $model AND stage IN ('train', 'import', 'predict', 'outliers', 'f1 alerts');
DELETE FROM stored_models WHERE model = $model;
