-- One row per model and position in its output: the descriptor that the label means now.
CREATE VIEW model_descriptors AS
SELECT model_id, position, descriptor_id, descriptor, label_descriptors.ui
FROM labels
JOIN label_descriptors USING (label_id)
WHERE model_id IS NOT NULL AND is_known;
