-- One row per label that means a study descriptor.
CREATE VIEW study_label_ids AS
SELECT label_id, descriptor_id FROM label_descriptors SEMI JOIN study_descriptor_ids USING (descriptor_id);
