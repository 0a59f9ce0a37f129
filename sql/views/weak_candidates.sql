-- One row per snapshot, descriptor and article that lacks it but carries a host of it. Filter it by descriptor.
-- via: 'host', or 'parent' for a descriptor that has no host: only the method `combined` takes those.
-- indexed_in: The year in which NLM finished indexing the article, or else its publication year.
-- text_id: Which of the article's wordings the snapshot has.
CREATE VIEW weak_candidates AS
SELECT snapshot, descriptor, ui, via, pmid, year, indexed_in, text_id FROM source_articles WHERE NOT carries;
