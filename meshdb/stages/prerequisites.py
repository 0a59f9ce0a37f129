"""What each view needs, and so why a result is empty."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from meshdb.errors import WarehouseError
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import sources_of, views


@dataclass(frozen=True)
class Prerequisite:
    needed_by: tuple[str, ...]  # tables or views; whatever reads one of them needs it too
    holds: str  # an SQL condition
    cause: str


# The most basic come first, since the first that fails is reported.
PREREQUISITES = [
    Prerequisite(
        ("records", "year_parts", "snapshots"),
        "EXISTS (FROM parts)",
        "no articles are loaded; run `meshdb load FILE...`, or check --warehouse",
    ),
    Prerequisite(
        ("study_parts",),
        "EXISTS (FROM year_parts)",
        "no indexed article has a year to study: a dump serves only the years before its MeSH year. "
        "Load a later dump, or name one with `meshdb config snapshot=NAME`",
    ),
    Prerequisite(
        ("study_parts",),
        "EXISTS (FROM study_parts)",
        "no indexed article is in the study years; see `meshdb status`, then `meshdb config years=A-B`",
    ),
    Prerequisite(
        ("year_pairs",),
        "EXISTS (FROM year_pairs)",
        "the study has only one year, and drift needs two; load a later dump, or widen `meshdb config years=A-B`",
    ),
    Prerequisite(
        ("study_descriptor_ids",),
        "EXISTS (FROM study_descriptor_ids)",
        "too few descriptors: none is among the kept ranks in every study year; "
        "lower drop_top, raise keep_top or narrow the years with `meshdb config`",
    ),
    Prerequisite(
        ("cooccurrence_sets",),
        "(SELECT count(*) > 1 FROM study_descriptor_ids)",
        "too few descriptors: the study has one, which can have no neighbours; raise keep_top with `meshdb config`",
    ),
    Prerequisite(
        ("unseen_texts", "models", "f1_outliers"),
        "EXISTS (FROM stored_models)",
        "there is no model yet; run `meshdb train` and `meshdb predict`, or `meshdb predict --from FILE`",
    ),
    Prerequisite(
        ("unseen_texts",),
        "EXISTS (FROM f1_counts)",
        "no model has scored an article of the study years; run `meshdb predict`",
    ),
    Prerequisite(
        ("f1_deltas", "f1_outliers"),
        "EXISTS (FROM stored_models, year_pairs WHERE year_from > coalesce(trained_through, 0))",
        "an F1 change needs two study years after the training year; train on an earlier --year, or widen the years",
    ),
    Prerequisite(
        ("f1_deltas", "f1_outliers"),
        "EXISTS (FROM f1_counts JOIN stored_models USING (model) WHERE year > coalesce(trained_through, 0))",
        "no year after the training year is scored; run `meshdb predict`",
    ),
    Prerequisite(
        ("f1_deltas", "f1_outliers"),
        "EXISTS (FROM f1_deltas)",
        "no descriptor reaches min_f1 in two consecutive years; train on more articles, or lower min_f1",
    ),
    Prerequisite(
        ("f1_outliers",),
        "EXISTS (FROM current_outlier_runs)",
        "the F1 outliers are missing or stale; run `meshdb drift`",
    ),
    Prerequisite(
        ("current_alert_runs",),
        "EXISTS (FROM current_alert_runs WHERE run_model = '')",
        "the alerts are missing or stale; run `meshdb drift`",
    ),
    Prerequisite(
        ("releases",),
        "EXISTS (FROM release_descriptors)",
        "no MeSH release is loaded; run `meshdb load desc2020.xml`, or load a Name=UI file",
    ),
    Prerequisite(
        ("descriptor_changes",),
        "(SELECT count(*) > 1 FROM releases)",
        "changes need two MeSH releases, and one is loaded",
    ),
    Prerequisite(
        ("descriptor_parents",),
        "EXISTS (FROM release_descriptors WHERE tree_numbers IS NOT NULL)",
        "no MeSH release with tree numbers is loaded; run `meshdb load desc2020.xml`",
    ),
    Prerequisite(("embedded_texts",), "EXISTS (FROM embedded_texts)", "nothing is embedded yet; run `meshdb embed`"),
    Prerequisite(
        ("weak_thresholds", "scored_candidates"),
        "EXISTS (FROM weak_thresholds)",
        "the weak labels are missing or stale; run `meshdb weak label`",
    ),
    Prerequisite(
        ("weak_counts",),
        "EXISTS (FROM weak_counts SEMI JOIN current_weak_targets USING (subject))",
        "the evaluations are missing or stale; run `meshdb weak evaluate` or `meshdb weak backtest`",
    ),
]


def cause_of_empty(session: Session, names: Iterable[str]) -> str | None:
    """The first unmet need of these views."""
    sources = set().union(*map(sources_of, names))
    needed = (need for need in PREREQUISITES if sources.intersection(need.needed_by))
    return next((need.cause for need in needed if not session.value(f"SELECT {need.holds}")), None)


def cause_of_empty_query(session: Session, query: str) -> str | None:
    named = re.findall(r'(?:\bfrom|\bjoin|,)\s*(?:\w+\.)*"?(\w+)', query.lower())
    return cause_of_empty(session, views().keys() & set(named))


def require(session: Session, *names: str) -> None:
    """Stop a stage whose input views are empty for a known cause."""
    if cause := cause_of_empty(session, names):
        raise WarehouseError(cause)
