-- Format 2. A large study's counts are kept. A row is read only while its `inputs` digest is the present one.

CREATE TABLE kept_neighbor_sets (
    inputs VARCHAR NOT NULL,
    year INTEGER NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    rank BIGINT NOT NULL,
    neighbor VARCHAR NOT NULL,
    neighbor_ui VARCHAR,
    articles BIGINT NOT NULL
);
COMMENT ON TABLE kept_neighbor_sets IS 'One row per row that unkept_neighbor_sets gave. Read cooccurrence_sets, which is never stale.';

CREATE TABLE kept_year_coverage (
    inputs VARCHAR NOT NULL,
    year INTEGER NOT NULL,
    articles_frequent BIGINT NOT NULL,
    articles_study BIGINT NOT NULL
);
COMMENT ON TABLE kept_year_coverage IS 'One row per row that unkept_year_coverage gave. Read year_sizes, which is never stale.';

CREATE TABLE kept_f1_counts (
    inputs VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    year INTEGER NOT NULL,
    indexing_method VARCHAR NOT NULL,
    descriptor VARCHAR NOT NULL,
    ui VARCHAR,
    tp BIGINT NOT NULL,
    fp BIGINT NOT NULL,
    fn BIGINT NOT NULL,
    articles BIGINT NOT NULL
);
COMMENT ON TABLE kept_f1_counts IS 'One row per row that unkept_f1_counts gave. Read f1_scores, which is never stale.';
