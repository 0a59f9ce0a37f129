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
