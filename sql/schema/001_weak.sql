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
