"""Tables with a row per article: Parquet, CSV, TSV, JSON Lines and xlsx."""

from collections.abc import Iterator
from itertools import chain, islice

import pyarrow as pa

from meshdb.readers.fields import BadValue, Heading, Row, heading_columns, tidy
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.schemas import ARTICLES, BATCH_ROWS, batches_of
from meshdb.readers.source import Source
from meshdb.readers.table_columns import PMID_SPELLINGS, Columns
from meshdb.readers.table_files import Cells, is_text_table, table_cells
from meshdb.readers.table_headings import HeadingSplitter, heading_of
from meshdb.readers.table_values import date_cell, pmid_cell, text_cell, year_cell

# `id` and `keywords` are not here: as often as not they hold row numbers and the authors' own words.
_SPELLINGS = {
    "pmid": PMID_SPELLINGS,
    "year": "year, publication year, pub year, year published, year of publication, py, publication date, pub date, "
    "published date, date published, date of publication, published, dp",
    "title": "title, article title, ti",
    "abstract": "abstract, abstract text, abstracts, ab",
    "journal": "journal, journal title, journal name, journal/book, source title, jt",
    "mesh": "mesh, mesh terms, mesh headings, mesh heading list, mesh descriptors, mesh names, mesh term, "
    "mesh heading, medical subject headings, headings, descriptors, mh, mesh major",
    "mesh_ui": "mesh ui, mesh uis, mesh id, mesh ids, descriptor ui, descriptor uis, uis",
    "indexing_method": "indexing method",
    "completed": "completed, date completed, dcom",
    "revised": "revised, date revised, lr",
}
_REQUIRED = (["pmid"], ["year"], ["mesh", "mesh_ui"])


def _headings(cells: Cells, splitters: dict[str, HeadingSplitter]) -> list[Heading]:
    names, uis = (list(map(heading_of, splitter.items(cells.get(field)))) for field, splitter in splitters.items())
    names, uis = [name for name in names if name[0] or name[1]], [ui for ui in uis if ui[0] or ui[1]]
    if not (names and uis):
        return names or uis
    if len(names) != len(uis):
        raise BadValue(
            f"has {len(names)} names but {len(uis)} UIs; pass --column mesh= or --column mesh_ui= to skip one"
        )
    return [(name[0], ui[1] or name[1], name[2] or ui[2]) for name, ui in zip(names, uis, strict=True)]


def _row(cells: Cells, headings: list[Heading], marks_major: bool) -> Row:
    method = tidy(text_cell(cells.get("indexing_method")))
    return {
        "pmid": pmid_cell(cells.get("pmid")),
        "deleted": False,
        "year": year_cell(cells.get("year")),
        "journal": tidy(text_cell(cells.get("journal"))),
        "title": tidy(text_cell(cells.get("title"))),
        "abstract": tidy(text_cell(cells.get("abstract"))),
        **heading_columns(headings),
        **({} if marks_major or any(major for _, _, major in headings) else {"major": None}),
        "indexing_method": method and method.capitalize(),
        "completed": date_cell(cells.get("completed"), "completed"),
        "revised": date_cell(cells.get("revised"), "revised"),
    }


def _has_row_per_heading(sample: list[Cells]) -> bool:
    """Loaded as it is, such a table would leave each article with its last heading only."""
    pairs = {(str(cells.get("pmid")), str(cells.get("mesh") or cells.get("mesh_ui"))) for cells in sample}
    return len(pairs) >= 1.5 * len({pmid for pmid, _ in pairs}) > 0


def _rows(source: Source, options: ReadOptions) -> Iterator[Row]:
    placed = table_cells(source, Columns(_SPELLINGS, _REQUIRED, ["year", "mesh"], options.columns))
    top = list(islice(placed, BATCH_ROWS))
    sample = [cells for _, cells in top]
    splitters = {
        field: HeadingSplitter((cells.get(field) for cells in sample), options.known_names)
        for field in ("mesh", "mesh_ui")
    }
    if not any(splitter.has_separator for splitter in splitters.values()) and _has_row_per_heading(sample):
        raise source.refusal("has a row per heading; give each article one row, with its headings joined by ;")
    marks_major = any(splitter.marks_major for splitter in splitters.values())
    for number, cells in chain(top, placed):
        try:
            yield _row(cells, _headings(cells, splitters), marks_major)
        except BadValue as error:
            raise source.refusal(f"row {number:,}: {error}") from error


def _read(source: Source, options: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(ARTICLES, _rows(source, options))


FORMAT = Format("table", "articles", is_text_table, _read)
