"""What has happened to the MeSH terms of a search."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from meshdb.errors import WarehouseError
from meshdb.readers.saved_search import Term
from meshdb.stages.lookup import near_matches
from meshdb.stages.prerequisites import cause_of_empty
from meshdb.warehouse import Session
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)

SCHEMA = pl.Schema(
    {
        "term": pl.String(),
        "descriptor": pl.String(),
        "ui": pl.String(),
        "finding": pl.String(),
        "year": pl.Int32(),
        "related": pl.List(pl.String),
        "detail": pl.String(),
    }
)
_MOST_SUGGESTIONS = 20  # each is a pass over all of MeSH's names
_NEEDS = {"splits and late introductions": "releases", "renames": "descriptor_changes", "drift": "current_alert_runs"}
Row = dict[str, Any]


def check_terms(session: Session, terms: Sequence[Term], since: int | None) -> pl.DataFrame:
    """A row per term and finding, and one with no finding for a term that has none."""
    if not session.value("SELECT count(*) FROM stored_files"):
        raise WarehouseError("nothing is loaded to check against; run `meshdb load FILE...`, or check --warehouse")
    for aspect, view in _NEEDS.items():
        if cause := cause_of_empty(session, [view]):
            log.warning("not checked for %s: %s", aspect, cause)
    meant = _descriptors_meant(session, [term.text for term in terms])
    events = defaultdict(list)
    names = sorted({match["descriptor"] for matches in meant.values() for match in matches})
    for event in session.records(stage_sql("check_terms"), {"descriptors": names, "since": since}):
        events[event["descriptor"]].append(event)

    rows, unknown = [], 0
    for term in terms:
        for match in meant[term.text]:
            found = _findings(term, match, events[match["descriptor"]], since)
            rows += [{"term": term.text, **match, **finding} for finding in found or [{}]]
        if not meant[term.text]:
            unknown += 1
            near = near_matches(session, term.text.lower()) if unknown <= _MOST_SUGGESTIONS else []
            hint = f"; did you mean {'; '.join(near)}?" if near else ""
            detail = f"no loaded release or article has it{hint}"
            rows.append({"term": term.text, "finding": "unknown", "related": near, "detail": detail})
    return pl.DataFrame(rows, SCHEMA).unique(maintain_order=True)


def _findings(term: Term, match: Row, events: list[Row], since: int | None) -> list[Row]:
    found = []
    if match["kind"] == "former name" and not any(event["finding"] == "renamed" for event in events):
        found.append({"finding": "renamed", "detail": f"it is now {match['descriptor']}"})
    for event in events:
        if since is None or event["year"] >= since:
            note = " (below it in the tree, so this search still finds them)" if event["is_below"] else ""
            found.append(event | {"detail": event["detail"] + (note if term.explodes else "")})
    return found


def _descriptors_meant(session: Session, texts: Sequence[str]) -> dict[str, list[Row]]:
    """PubMed ignores punctuation, takes a subheading after a slash, and expands a closing asterisk."""
    exact, loose = defaultdict(list), defaultdict(list)
    for spelling, *match in session.rows("SELECT spelling, priority, descriptor, ui, kind FROM descriptor_names"):
        exact[spelling].append(match)
        loose[_bare(spelling)].append(match)

    def matches(text: str) -> list[Row]:
        spelling = text.lower().lstrip("*")
        ways = [spelling, spelling.rpartition("/")[0], spelling.partition("/")[0]]
        found = next(filter(None, (exact.get(way) or loose.get(_bare(way)) for way in ways if _bare(way))), [])
        found = [match for match in found if match[0] == min(each[0] for each in found)]
        if spelling.endswith("*") and "/" not in spelling and (stem := _bare(spelling)):
            found = [match for name, named in loose.items() if name.startswith(stem) for match in named]
        best = {descriptor: (ui, kind) for _, descriptor, ui, kind in sorted(found, key=lambda each: -each[0])}
        return [{"descriptor": name, "ui": ui, "kind": kind} for name, (ui, kind) in sorted(best.items())]

    return {text: matches(text) for text in texts}


def _bare(spelling: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", spelling))
