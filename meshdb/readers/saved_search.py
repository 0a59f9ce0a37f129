"""The MeSH terms in a saved PubMed or Ovid search, or in a list of descriptors."""

import csv
import re
from dataclasses import dataclass
from urllib.parse import parse_qs

from meshdb.readers.source import Source

_QUOTES = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"""\'\'')
_TAG = re.compile(r"\[([^\[\]]*)\]")
_MESH_TAG = re.compile(r"(mh|mesh|mesh terms?|mesh headings?|majr|mesh major topic)( ?: ?no ?exp)?", re.IGNORECASE)
# Names have "and" in them, so only capitals part two terms, as in PubMed, unless the word follows a bracket.
_OPERATOR = re.compile(r'\b(?:AND|OR|NOT)\b|(?i:(?:^|(?<=[)"]))\s*(?:and|or|not)\b)')
_LINE_NUMBER = re.compile(r"^\s*(#\d+[.:]?|\d+[.:)]?(?=\s))\s*", re.MULTILINE)
_OVID_TERM = re.compile(r'(?:exp\s+)?\*?("[^"]+"|[^\s"/][^"/]*)/(?:[a-z]{2}(?:,\s*[a-z]{2})*)?(?=[\s)]|$)')
_OVID_LINE = re.compile(r"^\s*(?:#?\d+\.?\s+)?exp\s.*/|/\s*$", re.MULTILINE)
_OVID_OPERATOR = re.compile(r"(?:^|\.[a-z,]+\.|\d|\))\s*(?:and|or|not)\s+", re.IGNORECASE)
_HEADERS = ("descriptor", "descriptorname", "mesh", "meshterm", "term", "heading", "name", "ui", "descriptorui")


@dataclass(frozen=True)
class Term:
    text: str
    explodes: bool = False  # whether the search also finds what is below it in the tree


def read_terms(source: Source) -> list[Term]:
    lines = [line.translate(_QUOTES).strip() for line in source.lines()]
    lines = [_query_of_link(line) for line in lines if line and not re.match(r"#(?!\d)", line)]
    text = "\n".join(lines)
    if _TAG.search(text) and not _OVID_LINE.search(text) and not _is_chemical_list(text):
        terms = _pubmed_terms(text)
    elif _OVID_LINE.search(text):
        terms = [term for line in lines for term in _ovid_terms(line)]
    else:
        terms = [Term(name) for name in _listed(lines)]
    if not terms:
        raise source.refusal('has no MeSH term; give a descriptor on each line, or a query such as "Asthma"[MeSH]')
    return list(dict.fromkeys(terms))


def _query_of_link(line: str) -> str:
    link = re.match(r"https?://\w[^?#]*\?([^#]*)", line)
    return parse_qs(link[1]).get("term", [line])[0] if link else line


def _is_chemical_list(text: str) -> bool:
    """Brackets inside a word, as in Benzo[a]pyrene, are no field tags."""
    return all(re.match(r"[\w-]", text[tag.end() :]) and not _MESH_TAG.fullmatch(tag[1]) for tag in _TAG.finditer(text))


def _pubmed_terms(text: str) -> list[Term]:
    # PubMed saves a search history as CSV, with its quotes doubled.
    if text.startswith("Search number,"):
        text = "\n".join(row["Query"] for row in csv.DictReader(text.splitlines()) if row.get("Query"))
    terms, start = [], 0
    for tag in _TAG.finditer(text):
        before, start = text[start : tag.start()].rstrip(), tag.end()
        if mesh := _MESH_TAG.fullmatch(" ".join(tag[1].split())):
            terms.append(Term(_last_term(before), explodes=not mesh[2]))
    return [term for term in terms if term.text]


def _last_term(before: str) -> str:
    if quoted := re.search(r'"([^"]+)"(/[^"()]*)?$', before):
        return " ".join(quoted[1].split())
    # A numbered line starts a new search.
    last = _OPERATOR.split(_LINE_NUMBER.sub(" OR ", before))[-1]
    return _unbracketed(last.rpartition('"')[2])


def _unbracketed(text: str) -> str:
    """What follows the last parenthesis that groups terms. A name's own, as in NAD(P)H, are balanced."""
    opened: list[int] = []
    start = 0
    for place, character in enumerate(text):
        if character == "(":
            opened.append(place + 1)
        elif character == ")":
            if opened:
                opened.pop()
            else:
                start = place + 1
    return " ".join(text[max([start, *opened]) :].split())


def _ovid_terms(line: str) -> list[Term]:
    terms = []
    for match in _OVID_TERM.finditer(_LINE_NUMBER.sub("", line)):
        text = match[0].rpartition("/")[0]
        text = _unbracketed(_OVID_OPERATOR.split(text)[-1])
        name = text.removeprefix("exp ").lstrip("*").strip('"')
        if name.lower() not in ("", "and", "or"):  # or/1-3 joins lines
            terms.append(Term(name, explodes=text.startswith("exp ")))
    return terms


def _listed(lines: list[str]) -> list[str]:
    """A name may have commas in it, so a line is split at them only under a header."""
    if not lines:
        return []
    delimiter = next((mark for mark in "\t;," if mark in lines[0]), ",")
    header, *rows = csv.reader(lines, delimiter=delimiter)
    folded = [re.sub(r"[\W_]", "", cell).lower().removesuffix("s") for cell in header]
    columns = [folded.index(name) for name in _HEADERS if name in folded]
    if columns and len(header) > 1:
        cells = [next((row[at] for at in columns if at < len(row) and row[at].strip()), "") for row in rows]
    else:
        cells = [cell for line in lines[bool(columns) :] for cell in re.split(r"[\t=]", line)[0].split(";")]
    return [name for cell in cells if (name := " ".join(cell.strip(' "').removeprefix("- ").split()))]
