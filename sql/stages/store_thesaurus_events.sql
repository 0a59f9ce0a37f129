DELETE FROM thesaurus_events;
INSERT INTO thesaurus_events BY NAME FROM context;
