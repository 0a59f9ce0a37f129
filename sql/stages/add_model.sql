INSERT INTO stored_models
VALUES (
    $model_id, $model, $classifier, $encoder, $trained_through, $threshold, $score_floor, $scores_all, $folder, $digest
);

INSERT INTO labels
SELECT (SELECT least(min(label_id), 0) FROM labels) - 1 - position, NULL, $model_id, position, $mesh_year, name, ui
FROM model_labels;
