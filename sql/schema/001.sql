-- Format 1. Nothing here has a key constraint: an index over a billion headings would cost more than the data.

CREATE TABLE warehouse_format (version INTEGER NOT NULL, views_digest VARCHAR, views VARCHAR[] NOT NULL);
INSERT INTO warehouse_format VALUES (1, NULL, []);
COMMENT ON TABLE warehouse_format IS 'One row: the format version, and the views and macros that meshdb installed.';

CREATE TABLE settings (
    first_year INTEGER,
    last_year INTEGER,
    drop_top INTEGER NOT NULL,
    keep_top INTEGER NOT NULL,
    neighbors INTEGER NOT NULL,
    threshold DOUBLE NOT NULL,
    min_f1 DOUBLE NOT NULL,
    false_discovery_rate DOUBLE NOT NULL,
    snapshot VARCHAR
);
INSERT INTO settings VALUES (NULL, NULL, 10, 300, 10, 0.3, 0.1, 0.05, NULL);
COMMENT ON TABLE settings IS 'One row: the study settings that the views follow. Change them with meshdb config.';

CREATE TABLE runs (
    stage VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    inputs VARCHAR NOT NULL,
    options VARCHAR NOT NULL,
    finished TIMESTAMP NOT NULL
);
COMMENT ON TABLE runs IS 'One row per stored result: a digest of what it was made from, its options as JSON, and when (UTC).';

-- Articles

CREATE TABLE stored_snapshots (
    snapshot_id INTEGER NOT NULL,
    snapshot VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    mesh_year INTEGER
);
COMMENT ON TABLE stored_snapshots IS 'One row per state of MEDLINE''s indexing.';

CREATE TABLE stored_files (
    file_id INTEGER NOT NULL,
    file VARCHAR NOT NULL,
    format VARCHAR NOT NULL,
    digest VARCHAR NOT NULL,
    options VARCHAR NOT NULL,
    snapshot_id INTEGER,
    mesh_year INTEGER,
    file_number INTEGER,
    records BIGINT NOT NULL
);
COMMENT ON TABLE stored_files IS 'One row per load of a file: its content digest and the options that shaped it.';

CREATE TABLE texts (
    pmid BIGINT NOT NULL,
    text_id BIGINT NOT NULL,
    title VARCHAR USING COMPRESSION zstd,
    abstract VARCHAR USING COMPRESSION zstd
);
COMMENT ON TABLE texts IS 'One row per wording of an article, however many snapshots share it. text_id is a hash of the wording.';

CREATE TABLE labels (
    label_id INTEGER NOT NULL,
    snapshot_id INTEGER,
    model_id INTEGER,
    position INTEGER,
    mesh_year INTEGER,
    name VARCHAR,
    ui VARCHAR
);
COMMENT ON TABLE labels IS 'One row per heading as a snapshot or a model spells it. Ids of models'' labels are negative, so that a running load can keep counting up.';

CREATE TABLE records (
    part INTEGER NOT NULL,
    snapshot_id INTEGER NOT NULL,
    year INTEGER,
    pmid BIGINT NOT NULL,
    text_id BIGINT,
    journal VARCHAR,
    labels INTEGER[] NOT NULL,
    repeated_labels INTEGER[],
    major_labels INTEGER[],
    indexing_method VARCHAR,
    completed DATE,
    revised DATE,
    version SMALLINT NOT NULL,
    file_id INTEGER NOT NULL,
    position INTEGER NOT NULL
);
COMMENT ON TABLE records IS 'One row per snapshot and article, clustered by part. Each of its labels is a different descriptor; further spellings of one wait in repeated_labels.';

CREATE TABLE shadowed_records AS SELECT *, ''::VARCHAR AS state FROM records;
COMMENT ON TABLE shadowed_records IS 'One row per snapshot, PMID and version that is not shown but decides what later files may do: a deletion, a lower version, or a record outside the loaded years.';

-- Derived from the tables above by the transaction that changes them

CREATE TABLE parts (
    part INTEGER NOT NULL,
    snapshot_id INTEGER NOT NULL,
    year INTEGER,
    articles BIGINT NOT NULL,
    indexed_articles BIGINT NOT NULL,
    headings BIGINT NOT NULL,
    is_default BOOLEAN,
    digest VARCHAR
);
COMMENT ON TABLE parts IS 'One row per snapshot and publication year. part is snapshot_id * 10000 + year: one column, so that a join on it skips the other parts'' row groups. is_default marks the part that the year is studied from.';

CREATE TABLE label_counts (part INTEGER NOT NULL, label_id INTEGER NOT NULL, articles INTEGER NOT NULL);
COMMENT ON TABLE label_counts IS 'One row per part and descriptor, under one of its labels: how many records carry it.';

CREATE TABLE redated_records (part INTEGER NOT NULL, pmid BIGINT NOT NULL, labels INTEGER[] NOT NULL);
COMMENT ON TABLE redated_records IS 'One row per record of a default part whose PMID already counts in an earlier year.';

CREATE TABLE label_descriptors (
    label_id INTEGER NOT NULL,
    descriptor_id INTEGER NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    is_known BOOLEAN NOT NULL
);
COMMENT ON TABLE label_descriptors IS 'One row per label: the descriptor that it means. is_known is false for a model''s label that no article or release has.';

CREATE TABLE newest_names (ui VARCHAR NOT NULL, descriptor VARCHAR NOT NULL);
COMMENT ON TABLE newest_names IS 'One row per UI: its newest name, which no other UI shares.';

-- Vocabulary

CREATE TABLE release_descriptors (
    release INTEGER NOT NULL,
    ui VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    entry_terms VARCHAR[],
    concept_names VARCHAR[],
    tree_numbers VARCHAR[],
    scope_note VARCHAR,
    annotation VARCHAR,
    history_note VARCHAR,
    public_note VARCHAR,
    previous_indexing VARCHAR[],
    introduced INTEGER,
    file_id INTEGER NOT NULL
);
COMMENT ON TABLE release_descriptors IS 'One row per MeSH release and descriptor. NULL means that the file lacks the field.';

CREATE TABLE release_supplements (
    release INTEGER NOT NULL,
    ui VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    entry_terms VARCHAR[],
    mapped_to VARCHAR[],
    previous_indexing VARCHAR[],
    file_id INTEGER NOT NULL
);
COMMENT ON TABLE release_supplements IS 'One row per MeSH release and supplementary concept.';

CREATE TABLE host_mentions (
    ui VARCHAR NOT NULL,
    field VARCHAR NOT NULL,
    line VARCHAR NOT NULL,
    host VARCHAR,
    kind VARCHAR NOT NULL,
    was_in_mesh BOOLEAN NOT NULL
);
COMMENT ON TABLE host_mentions IS 'One row per heading that a descriptor''s newest Previous Indexing or Public MeSH Note names, as written.';

-- Models

CREATE TABLE stored_models (
    model_id INTEGER NOT NULL,
    model VARCHAR NOT NULL,
    classifier VARCHAR NOT NULL,
    encoder VARCHAR,
    trained_through INTEGER,
    threshold DOUBLE,
    score_floor DOUBLE NOT NULL,
    scores_all BOOLEAN NOT NULL,
    folder VARCHAR,
    digest VARCHAR NOT NULL
);
COMMENT ON TABLE stored_models IS 'One row per model. A NULL threshold follows the setting; folder is under models/, and NULL for imported predictions; scores_all is whether it is given articles without a study descriptor too.';

CREATE TABLE training_articles (
    model_id INTEGER NOT NULL,
    pmid BIGINT NOT NULL,
    text_id BIGINT NOT NULL,
    positions INTEGER[] NOT NULL
);
COMMENT ON TABLE training_articles IS 'One row per model and article that it was trained on, with the positions of its labels.';

CREATE TABLE scored_texts (
    model_id INTEGER NOT NULL,
    pmid BIGINT NOT NULL,
    text_id BIGINT,
    positions INTEGER[] NOT NULL,
    scores DOUBLE[] NOT NULL
);
COMMENT ON TABLE scored_texts IS 'One row per model and text that it was given, with its scores above the floor. Imported scores have no text_id and hold for any wording.';

CREATE TABLE ranked_changes (
    model VARCHAR NOT NULL,
    year_from INTEGER NOT NULL,
    year_to INTEGER NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    change DOUBLE NOT NULL,
    rank INTEGER NOT NULL
);
COMMENT ON TABLE ranked_changes IS 'One row per F1 change that the Isolation Forest picked. Read f1_outliers, which hides stale rows.';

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

-- Embeddings

CREATE TABLE stored_indexes (identity VARCHAR NOT NULL, encoder VARCHAR NOT NULL, dimension INTEGER NOT NULL, used INTEGER NOT NULL);
COMMENT ON TABLE stored_indexes IS 'One row per encoder whose vectors are under indexes/. identity is a hash of its weights, tokenizer and pooling, and names the folder; the highest `used` is the latest.';

CREATE TABLE vector_shards (identity VARCHAR NOT NULL, first_vector BIGINT NOT NULL, vectors INTEGER NOT NULL, file VARCHAR NOT NULL);
COMMENT ON TABLE vector_shards IS 'One row per FAISS file of an index: the vector numbers that it holds.';

CREATE TABLE embedded_texts (
    identity VARCHAR NOT NULL,
    pmid BIGINT NOT NULL,
    text_id BIGINT NOT NULL,
    first_vector BIGINT NOT NULL,
    titled BOOLEAN NOT NULL,
    starts INTEGER[] NOT NULL,
    ends INTEGER[] NOT NULL
);
COMMENT ON TABLE embedded_texts IS 'One row per index and text: its sentences as character offsets, the first in the title if titled and the rest in the abstract. Their vectors are numbered from first_vector.';

-- Weak labels

CREATE TABLE weak_runs (
    subject VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    serial INTEGER NOT NULL,
    method VARCHAR NOT NULL,
    encoder VARCHAR NOT NULL,
    identity VARCHAR,
    old_year INTEGER,
    new_year INTEGER,
    snapshot VARCHAR NOT NULL,
    test_snapshot VARCHAR NOT NULL,
    requested VARCHAR[] NOT NULL
);
COMMENT ON TABLE weak_runs IS 'One row per labelling or backtest by one method. subject names it in runs, and names a labelling''s classifier; requested are the UIs that were asked for by name.';

CREATE TABLE weak_targets (
    subject VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    ui VARCHAR NOT NULL,
    divide INTEGER,
    has_host BOOLEAN NOT NULL,
    threshold DOUBLE,
    outcome VARCHAR NOT NULL,
    candidates BIGINT NOT NULL,
    labels BIGINT NOT NULL
);
COMMENT ON TABLE weak_targets IS 'One row per run and descriptor: its threshold, or why it has none. divide is the year of indexing that parts a single snapshot into candidates and test.';

CREATE TABLE scored_candidates (
    subject VARCHAR NOT NULL,
    ui VARCHAR NOT NULL,
    pmid BIGINT NOT NULL,
    year INTEGER,
    score DOUBLE NOT NULL,
    evidence VARCHAR USING COMPRESSION zstd
);
COMMENT ON TABLE scored_candidates IS 'One row per labelling, descriptor and candidate. Those with evidence passed the threshold: they are model-labelled, and no part of NLM''s indexing.';

CREATE TABLE weak_counts (
    subject VARCHAR NOT NULL,
    evaluation VARCHAR NOT NULL,
    ui VARCHAR NOT NULL,
    articles BIGINT NOT NULL,
    tp BIGINT NOT NULL,
    fp BIGINT NOT NULL,
    fn BIGINT NOT NULL
);
COMMENT ON TABLE weak_counts IS 'One row per run, evaluation and descriptor: how it compares with NLM''s indexing.';
