"""Keeping the counts of a large study, so that its views answer at once. They count for themselves what is not kept."""

import logging
from dataclasses import replace

from meshdb.errors import QueryError
from meshdb.progress import progress_bar
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import views_digest
from meshdb.warehouse.upgrade import stored_format

log = logging.getLogger(__name__)

LEAST_ARTICLES = 100_000  # fewer are counted in less time than it takes to store the counts
_MEMORY_LIMIT = "1500MB"  # a model may still be loaded; DuckDB spills beyond it
_STUDY_SIZE = "SELECT coalesce(sum(indexed_articles), 0) FROM study_parts"
# The table kept_NAME holds rows of the view unkept_NAME, for as long as the second view has their `inputs`.
_COUNTS = {"neighbor_sets": "counted_parts", "year_coverage": "counted_parts", "f1_counts": "counted_models"}


def keep_counts(warehouse: Warehouse) -> None:
    """Call it after what may change the study, and before reading much of it. It counts as a reader."""
    if not warehouse.is_writable:
        return
    with replace(warehouse, memory_limit=warehouse.memory_limit or _MEMORY_LIMIT).read() as session:
        has_views = stored_format(session)[1] == views_digest()  # a user's table of the same name keeps them out
        if not has_views or session.value(_STUDY_SIZE) < LEAST_ARTICLES:
            return
        counted = {}
        with progress_bar("counting", len(_COUNTS), " views") as bar:
            for name in _COUNTS:
                try:
                    counted[name] = session.arrow(f"FROM unkept_{name}")
                except QueryError as error:  # such as a tight --memory-limit; the command's own work is done
                    log.warning("the study's counts are not kept, so its views are slow: %s", str(error).split("\n")[0])
                    return
                bar.update()
    if any(map(len, counted.values())):
        with warehouse.write() as session:
            for name, present in _COUNTS.items():
                session.register("counted", counted[name])
                session.execute(
                    f"DELETE FROM kept_{name} WHERE inputs NOT IN (SELECT inputs FROM {present}) "
                    "OR inputs IN (SELECT inputs FROM counted); "  # another process may have kept the same meanwhile
                    f"INSERT INTO kept_{name} FROM counted ORDER BY ALL"
                )
