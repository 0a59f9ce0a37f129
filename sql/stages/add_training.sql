INSERT INTO training_articles SELECT $model_id, pmid, text_id, labels FROM trained_on ORDER BY pmid;
INSERT INTO scored_texts SELECT $model_id, pmid, text_id, positions, scores FROM held_out ORDER BY pmid;

-- Pins the study years, so that loading a later dump does not move the study away from the model.
UPDATE settings SET first_year = $first_year, last_year = $last_year WHERE first_year IS NULL;
