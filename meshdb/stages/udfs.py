"""SQL functions that run the stages' own code: sentences, embed, similarity, predict and gmm_threshold."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from meshdb.errors import QueryError
from meshdb.warehouse import Session, Warehouse

_CALL = re.compile(r"\b(?:sentences|embed|similarity|predict|gmm_threshold)\b", re.IGNORECASE)


@contextmanager
def register_udfs(session: Session, warehouse: Warehouse, query: str) -> Iterator[None]:
    """Costs nothing for a query that names none. A model is loaded when a row first needs it."""
    if not _CALL.search(query):
        yield
        return
    from meshdb.stages.udf_functions import Functions

    functions = Functions(session, warehouse)
    try:
        yield
    except QueryError as error:
        # DuckDB wraps a function's failure in a traceback of its own.
        if functions.failure:
            raise functions.failure from error
        raise
