"""Candidates as pairs (ui, pmid, text_id, year): from hosts, or for a descriptor without one, from further afield."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
import xxhash

from meshdb.progress import progress_bar
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.weak.corpus import plain_articles
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak.inputs import Rows, Target
from meshdb.weak.terms import TermIndex

NEAREST_SENTENCES = 50
_FOUND = {"ui": pl.String, "pmid": pl.Int64, "text_id": pl.Int64}


def host_candidates(session: Session, targets: pl.DataFrame, snapshot: str, *, parents: bool) -> pl.DataFrame:
    session.register("targets", targets)
    values = {"snapshot": snapshot, "uis": targets["ui"].to_list(), "parents": parents}
    return session.frame(stage_sql("weak_host_candidates"), values)


def widen(
    pairs: pl.DataFrame, index: SentenceIndex, targets: pl.DataFrame, hostless: Mapping[str, Target], snapshot: str
) -> pl.DataFrame:
    """Add the articles that have a term of a hostless target, then those nearest to its name among all embedded."""

    def eligible(found: pl.DataFrame) -> pl.DataFrame:
        with index.warehouse.read() as session:
            session.register("found", found)
            session.register("targets", targets)
            return session.frame(stage_sql("weak_found_candidates"), {"snapshot": snapshot})

    pairs = pl.concat([pairs, eligible(_with_terms(index.warehouse, hostless, snapshot))])
    index.add(pairs.select("pmid", "text_id").unique().to_arrow())
    return pl.concat([pairs, eligible(_nearest(index, targets, hostless, snapshot))]).unique()


def _with_terms(warehouse: Warehouse, hostless: Mapping[str, Target], snapshot: str) -> pl.DataFrame:
    """One pass over the snapshot finds the terms as phrases; only those articles are then read word by word."""
    uis, terms = list(hostless), TermIndex(list(hostless.values()))
    phrases = {
        term.lower().replace("-", " ").removesuffix("s") for target in hostless.values() for term in target.terms
    }
    text = pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True).str.replace_all("-", " ", literal=True)
    found: list[tuple[object, ...]] = []
    with warehouse.read() as session, progress_bar("Finding terms", None, " articles") as bar:
        session.execute(
            "CREATE TEMP TABLE own AS SELECT pmid, text_id FROM indexed_records WHERE snapshot = ?", [snapshot]
        )
        for batch in session.batches("FROM texts SEMI JOIN own USING (pmid, text_id)", 20_000):
            hits = pl.DataFrame(batch).filter(text.str.contains_any(sorted(phrases), ascii_case_insensitive=True))
            articles = plain_articles(hits.select("title", "abstract").rows())
            for key, article in zip(hits.select("pmid", "text_id").rows(), articles, strict=True):
                found += [(uis[column], *key) for column in set[int]().union(*map(terms.mentioned, article.sentences))]
            bar.update(len(batch))
    return pl.DataFrame(found, _FOUND, orient="row")


def _nearest(
    index: SentenceIndex, targets: pl.DataFrame, hostless: Mapping[str, Target], snapshot: str
) -> pl.DataFrame:
    store, hits = index.store(), []
    for (divide,), group in targets.filter(pl.col("ui").is_in(list(hostless))).group_by("divide"):
        allowed = index.allowed(store, snapshot=snapshot, indexed_before=divide)
        for ui in group["ui"]:
            hits += [(ui, int(number)) for number in store.search(hostless[ui].vector, NEAREST_SENTENCES, allowed)[0]]
    with index.warehouse.read() as session:
        session.register("hits", pl.DataFrame(hits, {"ui": pl.String, "vector": pl.Int64}, orient="row"))
        return session.frame(
            "SELECT ui, pmid, text_id FROM hits "
            "ASOF JOIN (FROM embedded_texts WHERE identity = ?) ON vector >= first_vector",
            [index.identity],
        )


def shuffled_articles(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs' distinct articles, numbered in an order that depends on nothing but the PMID."""
    articles = pairs.select("pmid", "text_id", "year").unique()
    hashes = pl.Series([xxhash.xxh3_64_intdigest(b"%d" % pmid) for pmid in articles["pmid"]], dtype=pl.UInt64)
    return articles[hashes.arg_sort()].with_row_index("row")


def rows_by_target(pairs: pl.DataFrame, articles: pl.DataFrame, uis: Sequence[str]) -> list[Rows]:
    groups = pairs.join(articles, on="pmid").select("ui", "row").sort("row").partition_by("ui", as_dict=True)
    return [groups[ui,]["row"].to_numpy().astype(np.intp) if (ui,) in groups else np.empty(0, np.intp) for ui in uis]
