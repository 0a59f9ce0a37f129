DELETE FROM tested_f1 WHERE model = $model;
INSERT INTO tested_f1 SELECT $model, year, descriptor, ui, tp + fn, 2 * tp / nullif(2 * tp + fp + fn, 0) FROM context;
