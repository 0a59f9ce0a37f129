"""Choosing what to export."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from meshdb.errors import InputError
from meshdb.stages.catalog import find_view, public_views
from meshdb.warehouse.session import quoted
from meshdb.warehouse.statements import single_statement

QUERY_NAME = "query"
_TRAINING_SETS = {"training_sets", "weak_training_sets"}
# Inputs and working material rather than results; some are as large as all the dumps together.
_ONLY_BY_NAME = _TRAINING_SETS | {
    "articles",
    "descriptor_children",
    "descriptor_history",
    "descriptor_names",
    "headings",
    "results",
    "sentence_vectors",
    "weak_candidate_scores",
    "weak_candidates",
}
# By name rather than by size, so that a reader's script does not break when the data grows.
_BY_YEAR = {
    "articles",
    "headings",
    "predicted_articles",
    "predictions",
    "training_sets",
    "weak_candidates",
    "year_articles",
    "year_headings",
}


@dataclass(frozen=True)
class Dataset:
    name: str
    source: str  # what follows FROM
    grain: str
    meanings: Mapping[str, str]
    query: str | None = None

    @property
    def is_by_year(self) -> bool:
        return self.name in _BY_YEAR

    @property
    def has_own_order(self) -> bool:
        return bool(re.search(r"\border\s+by\b", self.query or "", re.IGNORECASE))


def choose_datasets(names: Sequence[str], query: str | None, text: bool) -> list[Dataset]:
    if not names and query is None:
        unwanted = _ONLY_BY_NAME - _TRAINING_SETS if text else _ONLY_BY_NAME
        names = [name for name in public_views() if name not in unwanted]
    found = {view.name: view for view in map(find_view, names)}
    chosen = [Dataset(name, quoted(name), view.grain, view.meanings) for name, view in found.items()]
    if query is not None:
        body = single_statement(query)
        if not body:
            raise InputError("--query takes one SELECT statement; join its steps by WITH")
        chosen.append(Dataset(QUERY_NAME, f"({body}\n)", "The rows of a query.", {}, query))
    return chosen
