"""The Arrow batches that readers yield. NULL means that the source does not say; an empty list, that there is none."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import pyarrow as pa

BATCH_ROWS = 4096
_TEXTS = pa.list_(pa.string())

# One row per record, in file order, repeats included. `names`, `uis` and `major` run in parallel, an entry per
# heading; a heading has a name, a UI or both.
ARTICLES = pa.schema(
    {
        "pmid": pa.int64(),
        "version": pa.int16(),
        "deleted": pa.bool_(),
        "year": pa.int32(),
        "journal": pa.string(),
        "title": pa.string(),
        "abstract": pa.string(),
        "names": _TEXTS,
        "uis": _TEXTS,
        "major": pa.list_(pa.bool_()),
        "indexing_method": pa.string(),
        "completed": pa.date32(),
        "revised": pa.date32(),
    }
)

DESCRIPTORS = pa.schema(
    {
        "ui": pa.string(),
        "name": pa.string(),
        "entry_terms": _TEXTS,
        "concept_names": _TEXTS,  # of the concepts other than the preferred one
        "tree_numbers": _TEXTS,
        "scope_note": pa.string(),  # a note is '' where the format has the field and the record has none
        "annotation": pa.string(),
        "history_note": pa.string(),
        "public_note": pa.string(),
        "previous_indexing": _TEXTS,
        "introduced": pa.int32(),  # the MeSH year
    }
)

# `mapped_to` holds descriptors' UIs; the ASCII format has none, so from there it holds their names.
SUPPLEMENTS = pa.schema(
    {"ui": pa.string(), "name": pa.string(), "entry_terms": _TEXTS, "mapped_to": _TEXTS, "previous_indexing": _TEXTS}
)

# One row per article and descriptor; `label` is a name or a UI, NULL for an article that was given none.
PREDICTIONS = pa.schema({"pmid": pa.int64(), "label": pa.string(), "score": pa.float64()})


def batch_of(schema: pa.Schema, columns: Mapping[str, object]) -> pa.RecordBatch:
    """A batch with the given columns, and NULL in the schema's others."""
    given = {name: pa.array(values, schema.field(name).type) for name, values in columns.items()}
    rows = len(next(iter(given.values())))
    arrays = [given[field.name] if field.name in given else pa.nulls(rows, field.type) for field in schema]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def batches_of(schema: pa.Schema, rows: Iterable[Mapping[str, object]]) -> Iterator[pa.RecordBatch]:
    """Rows as batches, with NULL in the columns that a row leaves out."""
    remaining = iter(rows)
    while some := list(islice(remaining, BATCH_ROWS)):
        yield pa.RecordBatch.from_pylist(some, schema)
