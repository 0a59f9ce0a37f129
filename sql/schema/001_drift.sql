-- Drift alerts

CREATE TABLE drift_findings (
    year_from INTEGER NOT NULL,
    year_to INTEGER NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    signal VARCHAR NOT NULL,
    model VARCHAR,
    indexing_method VARCHAR,
    status VARCHAR NOT NULL,
    effect DOUBLE,
    effect_low DOUBLE,
    effect_high DOUBLE,
    q_value DOUBLE,
    articles_from INTEGER NOT NULL,
    articles_to INTEGER NOT NULL,
    value_from DOUBLE,
    value_to DOUBLE,
    neighbor VARCHAR,
    neighbor_ui VARCHAR,
    source VARCHAR,
    source_ui VARCHAR,
    is_slow BOOLEAN NOT NULL,
    shape VARCHAR,
    cause VARCHAR,
    mentions_from DOUBLE,
    mentions_to DOUBLE,
    mentioned_in VARCHAR,
    by_wording BOOLEAN,
    cause_release INTEGER,
    cause_relation VARCHAR,
    cause_descriptor VARCHAR,
    cause_change VARCHAR,
    cause_articles INTEGER
);
COMMENT ON TABLE drift_findings IS 'One row per signal, descriptor and two years compared. Read drift_alerts and drift_tests, which hide stale rows.';

CREATE TABLE tested_f1 (
    model VARCHAR NOT NULL,
    year INTEGER NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    articles INTEGER NOT NULL,
    f1 DOUBLE
);
COMMENT ON TABLE tested_f1 IS 'One row per model, year and descriptor: the F1 that meshdb drift saw, kept so that one descriptor''s history is quick to read.';

CREATE TABLE thesaurus_events (
    descriptor VARCHAR NOT NULL,
    ui VARCHAR NOT NULL,
    release INTEGER NOT NULL,
    since_release INTEGER NOT NULL,
    relation VARCHAR NOT NULL,
    related VARCHAR NOT NULL,
    change VARCHAR NOT NULL,
    before VARCHAR,
    after VARCHAR
);
COMMENT ON TABLE thesaurus_events IS 'One row per descriptor and change that MeSH made to it or to a relative, some time after since_release, as meshdb drift last saw them.';
