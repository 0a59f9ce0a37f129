"""MeSH descriptors (desc2020.xml) and supplementary concept records (supp2020.xml) in XML."""

from collections.abc import Iterator

import pyarrow as pa

from meshdb.readers.fields import Row, tidy, year_in
from meshdb.readers.format import Format, ReadOptions
from meshdb.readers.mesh_records import distinct, named
from meshdb.readers.schemas import DESCRIPTORS, SUPPLEMENTS, batches_of
from meshdb.readers.source import Source
from meshdb.readers.xml_records import Element, children_of, root_of, text_of, xml_rows

_UNREAD = (
    "AllowableQualifiersList",
    "ConceptRelationList",
    "EntryCombinationList",
    "IndexingInformationList",
    "PharmacologicalActionList",
    "SemanticTypeList",
    "SourceList",
)
_NOTES = {"annotation": "Annotation", "history_note": "HistoryNote", "public_note": "PublicMeSHNote"}


def _inside(element: Element | None, tag: str) -> list[str | None]:
    return [] if element is None else [found.text for found in element.iter(tag)]


def _string(element: Element | None) -> str | None:
    return next(iter(_inside(element, "String")), None)


def _concepts(own: dict[str, Element]) -> list[tuple[bool, dict[str, Element]]]:
    """Whether each concept is the preferred one, and its parts."""
    return [(concept.get("PreferredConceptYN") == "Y", children_of(concept)) for concept in own.get("ConceptList", ())]


def _terms(concepts: list[tuple[bool, dict[str, Element]]]) -> list[str | None]:
    return [term for _, parts in concepts for term in _inside(parts.get("TermList"), "String")]


def _previous_indexing(own: dict[str, Element]) -> list[str]:
    return distinct(_inside(own.get("PreviousIndexingList"), "PreviousIndexing"))


def _descriptor(record: Element) -> Iterator[Row]:
    own = children_of(record)
    concepts = _concepts(own)
    scope_note = next((parts.get("ScopeNote") for preferred, parts in concepts if preferred), None)
    established = own.get("DateEstablished", own.get("DateIntroduced"))  # the name changed in 2026
    yield {
        **named("descriptor", text_of(own.get("DescriptorUI")), _string(own.get("DescriptorName")), _terms(concepts)),
        "concept_names": distinct(_string(parts.get("ConceptName")) for preferred, parts in concepts if not preferred),
        "tree_numbers": distinct(_inside(own.get("TreeNumberList"), "TreeNumber")),
        "scope_note": tidy(text_of(scope_note)) or "",
        **{column: tidy(text_of(own.get(tag))) or "" for column, tag in _NOTES.items()},
        "previous_indexing": _previous_indexing(own),
        "introduced": year_in(text_of(children_of(established).get("Year", established))),
    }


def _supplement(record: Element) -> Iterator[Row]:
    own = children_of(record)
    ui, name = text_of(own.get("SupplementalRecordUI")), _string(own.get("SupplementalRecordName"))
    mapped_to = _inside(own.get("HeadingMappedToList"), "DescriptorUI")
    yield {
        **named("supplementary record", ui, name, _terms(_concepts(own))),
        "mapped_to": distinct(starred and starred.replace("*", "") for starred in mapped_to),
        "previous_indexing": _previous_indexing(own),
    }


def _read_descriptors(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(DESCRIPTORS, xml_rows(source, ["DescriptorRecord"], _UNREAD, _descriptor))


def _read_supplements(source: Source, _: ReadOptions) -> Iterator[pa.RecordBatch]:
    return batches_of(SUPPLEMENTS, xml_rows(source, ["SupplementalRecord"], _UNREAD, _supplement))


FORMAT = Format("mesh-xml", "descriptors", lambda head: root_of(head) == "DescriptorRecordSet", _read_descriptors)
SUPPLEMENT_FORMAT = Format(
    "mesh-supplement", "supplements", lambda head: root_of(head) == "SupplementalRecordSet", _read_supplements
)
