-- One row per model and article of a study year that its F1 is measured on, whether or not it predicted anything for it.
CREATE VIEW predicted_articles AS
SELECT model, year, pmid FROM model_articles SEMI JOIN unseen_texts USING (pmid, model_id, wording);
