-- One row per model whose F1 outliers were picked from its present F1 changes.
CREATE VIEW current_outlier_runs AS
SELECT model FROM model_inputs JOIN runs ON stage = 'outliers' AND subject = model AND inputs = f1_inputs;
