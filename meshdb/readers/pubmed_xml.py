"""PubMed XML: NLM's baseline and update files, and E-utilities' efetch output."""

from collections.abc import Iterator
from datetime import date

import pyarrow as pa

from meshdb.readers.fields import (
    BadValue,
    Heading,
    Row,
    date_of,
    heading_columns,
    pmid_of,
    shown,
    tidy,
    year_in,
)
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.schemas import ARTICLES, batches_of
from meshdb.readers.source import Source
from meshdb.readers.xml_records import Element, children_of, root_of, text_of, xml_rows

_ROOTS = ("PubmedArticleSet", "MedlineCitationSet", "PubmedBookArticleSet", "BookDocumentSet", "PubmedArticle")
_DELETIONS = ("DeleteCitation", "DeleteDocument")
_RECORDS = ("MedlineCitation", "BookDocument", *_DELETIONS)
_UNREAD = (
    "AuthorList",
    "ChemicalList",
    "CommentsCorrectionsList",
    "GrantList",
    "InvestigatorList",
    "KeywordList",
    "MedlineJournalInfo",
    "PublicationTypeList",
    "PubmedData",
)
_PROSE = ("AbstractText", "ArticleTitle", "BookTitle", "b", "i", "sub", "sup", "u")
_MATH = "{http://www.w3.org/1998/Math/MathML}math"


def _identity(pmid: Element | None) -> Row:
    version = "1" if pmid is None else pmid.get("Version", "1")
    if not (version.isdecimal() and len(version) < 5):
        raise BadValue(f"{shown(version)} is not a PMID's version")
    return {"pmid": pmid_of(text_of(pmid)), "version": int(version)}


def _prose(element: Element | None) -> str | None:
    if element is not None and len(element):
        for formula in element.iter(_MATH):  # some files indent MathML, and the text must not depend on that
            for part in formula.iter():
                part.text = part.text and part.text.strip()
                if part is not formula:
                    part.tail = None
    return text_of(element)


def _abstract(abstract: Element | None) -> str | None:
    sections = []
    for section in () if abstract is None else abstract.iterchildren("AbstractText"):
        if label := section.get("Label"):
            sections.append(f"{label}:")
        sections.append(_prose(section) or "")
    return tidy(" ".join(sections))


def _date(element: Element | None) -> date | None:
    parts = {} if element is None else {part.tag: part.text for part in element}
    return date_of(parts.get("Year"), parts.get("Month"), parts.get("Day")) if parts else None


def _year(published: Element | None) -> int | None:
    parts = children_of(published)
    return year_in(text_of(parts.get("Year"))) or year_in(text_of(parts.get("MedlineDate")))


def _headings(listed: Element | None) -> list[Heading]:
    headings = []
    for descriptor in () if listed is None else listed.iter("DescriptorName"):
        starred = descriptor  # or one of the qualifiers that follow it
        while starred is not None and starred.get(b"MajorTopicYN") != "Y":
            starred = starred.getnext()
        headings.append((tidy(descriptor.text), descriptor.get(b"UI") or None, starred is not None))
    return headings


def _citation(citation: Element) -> Row:
    own = children_of(citation)
    article = children_of(own.get("Article"))
    journal = children_of(article.get("Journal"))
    headings = _headings(own.get("MeshHeadingList"))
    return {
        **_identity(own.get("PMID")),
        "deleted": False,
        "year": _year(children_of(journal.get("JournalIssue")).get("PubDate")),
        "journal": tidy(text_of(journal.get("Title"))),
        "title": tidy(_prose(article.get("ArticleTitle"))),
        "abstract": _abstract(article.get("Abstract")),
        **heading_columns(headings),
        "indexing_method": citation.get("IndexingMethod", "Manual") if headings else None,
        "completed": _date(own.get("DateCompleted")),
        "revised": _date(own.get("DateRevised")),
    }


def _book(document: Element) -> Row:
    own = children_of(document)
    book = children_of(own.get("Book"))
    return {
        **_identity(own.get("PMID")),
        "deleted": False,
        "year": _year(book.get("PubDate")),
        "title": tidy(_prose(own.get("ArticleTitle"))) or tidy(_prose(book.get("BookTitle"))),
        "abstract": _abstract(own.get("Abstract")),
        **heading_columns([]),
        "revised": _date(own.get("DateRevised")),
    }


def _rows(record: Element) -> list[Row]:
    if record.tag in _DELETIONS:
        return [{**_identity(pmid), "deleted": True} for pmid in record.iterchildren("PMID")]
    return [_citation(record) if record.tag == "MedlineCitation" else _book(record)]


def _read(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(ARTICLES, xml_rows(source, _RECORDS, _UNREAD, _rows, _PROSE))


FORMAT = Format("pubmed-xml", "articles", lambda head: root_of(head) in _ROOTS, _read)
