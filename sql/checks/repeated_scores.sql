-- texts that model {subject} has scored twice
-- meshdb verify --mend
SELECT model, count(*) - count(DISTINCT (pmid, text_id)) FROM scored_texts JOIN stored_models USING (model_id) GROUP BY model;
