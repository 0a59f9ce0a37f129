"""Writes synthetic articles and vocabularies in every format that meshdb reads.

Each writer takes a path and records and returns the path. A name that ends in .gz is gzipped.
"""

import csv
import gzip
import io
import json
import textwrap
from dataclasses import dataclass
from datetime import date
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


@dataclass(frozen=True)
class Heading:
    name: str
    ui: str | None = None
    major: bool = False


@dataclass(frozen=True)
class Article:
    pmid: int
    year: int | None = 2020
    headings: tuple | list = ()  # of Heading, or of names
    title: str | None = "A synthetic title."
    abstract: str | None = "A synthetic abstract."
    journal: str | None = "Journal of Synthetic Results"
    version: int = 1
    indexing_method: str | None = None
    completed: date | None = None
    revised: date | None = None

    @property
    def mesh(self):
        return [Heading(heading) if isinstance(heading, str) else heading for heading in self.headings]


@dataclass(frozen=True)
class Descriptor:
    ui: str
    name: str
    tree_numbers: tuple | list = ()
    entry_terms: tuple | list = ()
    concept_names: tuple | list = ()  # of further concepts; each is an entry term too
    scope_note: str = ""
    annotation: str = ""
    history_note: str = ""
    public_note: str = ""
    previous_indexing: tuple | list = ()
    introduced: int | None = None


@dataclass(frozen=True)
class Supplement:
    ui: str
    name: str
    mapped_to: tuple | list = ()  # of Descriptor
    entry_terms: tuple | list = ()
    previous_indexing: tuple | list = ()


def write_text(path, text, encoding="utf-8"):
    data = text.encode(encoding)
    path.write_bytes(gzip.compress(data, 1, mtime=0) if path.suffix == ".gz" else data)
    return path


def _leaf(tag, text, attributes=""):
    return f"<{tag}{attributes}>{escape(str(text))}</{tag}>\n" if text else ""


def _node(tag, *children, attributes=""):
    return f"<{tag}{attributes}>\n{''.join(children)}</{tag}>\n" if any(children) else ""


def _list(tag, texts):
    return _node(f"{tag}List", *(_leaf(tag, text) for text in texts))


def _date(tag, day):
    return _node(tag, _leaf("Year", day.year), _leaf("Month", f"{day:%m}"), _leaf("Day", f"{day:%d}")) if day else ""


def _document(root, records):
    return f'<?xml version="1.0"?>\n<!DOCTYPE {root} SYSTEM "absent.dtd">\n<{root}>\n{"".join(records)}</{root}>\n'


def _xml_heading(heading):
    ui = f' UI="{heading.ui}"' if heading.ui else ""
    major = f' MajorTopicYN="{"Y" if heading.major else "N"}"'
    return _node("MeshHeading", _leaf("DescriptorName", heading.name, ui + major))


def _xml_article(article):
    issue = _node("JournalIssue", _node("PubDate", _leaf("Year", article.year)))
    citation = _node(
        "MedlineCitation",
        _leaf("PMID", article.pmid, f' Version="{article.version}"'),
        _date("DateCompleted", article.completed),
        _date("DateRevised", article.revised),
        _node(
            "Article",
            _node("Journal", issue, _leaf("Title", article.journal)),
            _leaf("ArticleTitle", article.title),
            _node("Abstract", _leaf("AbstractText", article.abstract)),
            _node("AuthorList", _node("Author", _leaf("LastName", "Author"))),
        ),
        _node("CommentsCorrectionsList", _node("CommentsCorrections", _leaf("PMID", 999))),
        _node("MeshHeadingList", *map(_xml_heading, article.mesh)),
        attributes=f' IndexingMethod="{article.indexing_method}"' if article.indexing_method else "",
    )
    return _node("PubmedArticle", citation)


def write_pubmed_xml(path, articles, deleted=()):
    deletions = _node("DeleteCitation", *(_leaf("PMID", pmid, ' Version="1"') for pmid in deleted))
    return write_text(path, _document("PubmedArticleSet", [*map(_xml_article, articles), deletions]))


def write_medline_text(path, articles):
    lines = []
    for article in articles:
        fields = [
            ("PMID", article.pmid),
            ("OWN", "NLM"),
            ("DCOM", article.completed and f"{article.completed:%Y%m%d}"),
            ("LR", article.revised and f"{article.revised:%Y%m%d}"),
            ("DP", article.year and f"{article.year} Jan-Feb"),
            ("TI", article.title),
            ("AB", article.abstract),
            ("JT", article.journal),
            *(("MH", heading.name + "/*therapy" * heading.major) for heading in article.mesh),
        ]
        for tag, value in fields:
            wrapped = textwrap.wrap(str(value or ""), 74, break_long_words=False, break_on_hyphens=False)
            lines += [f"{tag:<4}- " + "\n      ".join(wrapped)] if wrapped else []
        lines.append("")
    return write_text(path, "\n".join(lines))


def write_bioasq(path, articles):
    records = (
        {
            "journal": article.journal,
            "meshMajor": [heading.name for heading in article.mesh],
            "year": article.year and str(article.year),
            "abstractText": article.abstract,
            "pmid": str(article.pmid),
            "title": article.title,
        }
        for article in articles
    )
    return write_text(path, '{"articles":[\n' + ",\n".join(map(json.dumps, records)) + "\n]}\n")


_COLUMNS = ["PMID", "Publication Year", "Journal", "Title", "Abstract", "MeSH Terms"]


def _table_rows(articles, join):
    for article in articles:
        mesh = ["*" * heading.major + heading.name for heading in article.mesh]
        yield [article.pmid, article.year, article.journal, article.title, article.abstract, join(mesh)]


def write_csv(path, articles, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [_COLUMNS, *_table_rows(articles, "; ".join if separator == "," else repr)]
    )
    return write_text(path, text.getvalue())


def write_tsv(path, articles):
    return write_csv(path, articles, "\t")


def _table_objects(articles):
    return [dict(zip(_COLUMNS, row, strict=True)) for row in _table_rows(articles, list)]


def write_json_lines(path, articles):
    return write_text(path, "".join(json.dumps(row) + "\n" for row in _table_objects(articles)))


def write_parquet(path, articles):
    pq.write_table(pa.Table.from_pylist(_table_objects(articles)), path)
    return path


def write_workbook(path, sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    workbook.save(path)
    return path


def write_xlsx(path, articles):
    return write_workbook(path, [[_COLUMNS, *_table_rows(articles, json.dumps)]])


def _named(tag, name):
    return _node(tag, _leaf("String", name))


def _concept(name, terms=(), scope_note="", preferred="N"):
    return _node(
        "Concept",
        _named("ConceptName", name),
        _leaf("ScopeNote", scope_note and scope_note + "\n    "),
        _node("TermList", *(_named("Term", term) for term in (name, *terms))),
        attributes=f' PreferredConceptYN="{preferred}"',
    )


def _reference(descriptor, star=""):
    return _node(
        "DescriptorReferredTo", _leaf("DescriptorUI", star + descriptor.ui), _named("DescriptorName", descriptor.name)
    )


def write_mesh_xml(path, descriptors, date_tag="DateEstablished"):
    """Pass DateIntroduced for the layout of 2026."""
    records = (
        _node(
            "DescriptorRecord",
            _leaf("DescriptorUI", record.ui),
            _named("DescriptorName", record.name),
            _date(date_tag, record.introduced and date(record.introduced, 1, 1)),
            _leaf("Annotation", record.annotation),
            _leaf("HistoryNote", record.history_note),
            _leaf("PublicMeSHNote", record.public_note),
            _list("PreviousIndexing", record.previous_indexing),
            _node("SeeRelatedList", _node("SeeRelatedDescriptor", _reference(Descriptor("D999999", "Related")))),
            _list("TreeNumber", record.tree_numbers),
            _node(
                "ConceptList",
                _concept(record.name, record.entry_terms, record.scope_note, "Y"),
                *map(_concept, record.concept_names),
            ),
        )
        for record in descriptors
    )
    return write_text(path, _document("DescriptorRecordSet", records))


def write_supplement_xml(path, supplements):
    records = (
        _node(
            "SupplementalRecord",
            _leaf("SupplementalRecordUI", record.ui),
            _named("SupplementalRecordName", record.name),
            _list("PreviousIndexing", record.previous_indexing),
            _node("HeadingMappedToList", *(_node("HeadingMappedTo", _reference(to, "*")) for to in record.mapped_to)),
            _node("ConceptList", _concept(record.name, record.entry_terms, preferred="Y")),
        )
        for record in supplements
    )
    return write_text(path, _document("SupplementalRecordSet", records))


def _ascii_record(**fields):
    lines = (
        f"{tag} = {value}\n"
        for tag, values in fields.items()
        for value in ([values] if isinstance(values, str) else values)
        if value
    )
    return f"*NEWRECORD\n{''.join(lines)}\n"


def write_mesh_ascii(path, descriptors):
    records = (
        _ascii_record(
            RECTYPE="D",
            MH=record.name,
            ENTRY=[f"{term}|T047|NON|EQV|abcd" for term in (*record.entry_terms, *record.concept_names)],
            MN=record.tree_numbers,
            PI=record.previous_indexing,
            MS=record.scope_note,
            AN=record.annotation,
            PM=record.public_note,
            HN=record.history_note,
            DX=f"{record.introduced}0101" if record.introduced else "",
            UI=record.ui,
        )
        for record in descriptors
    )
    return write_text(path, "".join(records))


def write_supplement_ascii(path, supplements):
    records = (
        _ascii_record(
            RECTYPE="C",
            NM=record.name,
            SY=record.entry_terms,
            HM=[f"*{to.name}/analogs & derivatives" for to in record.mapped_to],
            PI=record.previous_indexing,
            UI=record.ui,
        )
        for record in supplements
    )
    return write_text(path, "".join(records))


def write_name_ui(path, descriptors):
    return write_text(path, "".join(f"{record.name}={record.ui}\n" for record in descriptors))


# By a file name that states no MeSH year.
ARTICLE_WRITERS = {
    "articles.json": write_bioasq,
    "articles.xml.gz": write_pubmed_xml,
    "articles.nbib": write_medline_text,
    "articles.csv": write_csv,
    "articles.tsv": write_tsv,
    "articles.jsonl": write_json_lines,
    "articles.parquet": write_parquet,
    "articles.xlsx": write_xlsx,
}
