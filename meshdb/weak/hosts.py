"""The headings that a descriptor's Previous Indexing lines and Public MeSH Note name as its predecessors."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["host", "see", "former_name"]
IsHeading = Callable[[str], bool]


@dataclass(frozen=True)
class Mention:
    """One heading in one line or clause.

    A `see` is a host only if the heading had another UI in the release before; otherwise it is a former name.
    """

    field: Literal["previous_indexing", "public_note"]
    line: str
    host: str | None  # as written; None for prose that names no heading
    kind: Kind = "host"
    was_supplement: bool = False  # "X was indexed under": the descriptor was a supplementary concept or term


_MONTH = r"(?:(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? )?"
_YEARS = rf"{_MONTH}(?:19|20)\d\d(?: ?[-\u2013] ?{_MONTH}(?:\d\d){{0,2}})?"
_AFTER_THE_HEADING = re.compile(rf"/|\( ?{_MONTH}\d{{4}}| {_YEARS}\)?$|,? (?:or|and|&) specific| or$")
_PROSE = re.compile(r"(?:specifics?|appropriate|other|scattered|various|individual)\b", re.IGNORECASE)
_JOINER = re.compile(r"(,? & |,? and |,? or | \+ |, ?)")
_MOST_PIECES = 12  # of one name; MeSH's most is 8

_LONGEST_CLAUSE = 2000  # the patterns below take quadratic time on some text
_CLAUSE_END = re.compile(r";(?! and )|, (?=for )")
_VERB = re.compile(r"\b((?:was |were )?(?:indexed under|[Ss]ee under|[Ss]ee|heading)|was)\b ?")
_DATED = re.compile(rf" ?\(?\b{_YEARS}(?:, ?{_YEARS})*(?= ?(?:[,;.()&]|and |or |$))")
_KINDS: dict[str, Kind] = {"was": "former_name", "see": "see"}


def _separate(text: str, is_heading: IsHeading) -> list[str]:
    """The headings in text that may join several, each the longest that the vocabulary knows.

    A comma is also part of names, and old names are not in the vocabulary, so text is split at commas only if every
    part is a heading: `ABSCESS, PERITONSILLAR` must not give `ABSCESS`.
    """
    parts = _JOINER.split(text)  # pieces, with the joiners between them
    found, start = [], 0
    while start < len(parts):
        ends = range(min(len(parts), start + 2 * _MOST_PIECES - 1), start, -2)
        end = next((end for end in ends if is_heading("".join(parts[start:end]))), None)
        if end is None:
            sides = [side.strip(" ,") for side in text.split(" & ") if side.strip(" ,")]
            return [heading for side in sides for heading in _separate(side, is_heading)] if " & " in text else [text]
        found.append("".join(parts[start:end]))
        start = end + 1
    return found


def _headings_in(text: str, is_heading: IsHeading) -> list[str | None]:
    """Without qualifiers, stars and years."""
    if not is_heading(text):
        text = _AFTER_THE_HEADING.split(text, maxsplit=1)[0].strip(" *,")
    if not text or (_PROSE.match(text) and not is_heading(text)):
        return [None]
    return [*_separate(text, is_heading)]


def _bare(text: str) -> str:
    """Without the punctuation and conjunction that tie it to its neighbours."""
    text = re.sub(r"^[ ,;.)&]*(?:and |or )?(?:under )?|[ ,.(&]*(?: and| or)? ?$", "", text)
    return text.removesuffix(")") if text.count(")") > text.count("(") else text


def _clause_mentions(name: str, clause: str, is_heading: IsHeading) -> Iterator[Mention]:
    subject, *statements = _VERB.split(" ".join(clause.split()))
    if subject.startswith(("for ", "For ", "/")):
        return
    for at in range(0, len(statements), 2):
        verb, objects = statements[at : at + 2]
        *dated, rest = map(_bare, _DATED.split(objects))
        is_last = at + 2 == len(statements)
        was_supplement = verb.endswith("indexed under")
        # A supplementary record's name need not be the one that it was promoted under.
        is_own = was_supplement or not re.search("[A-Za-z]", subject) or _bare(subject).casefold() == name.casefold()
        if is_own and not verb.endswith("heading"):
            kind = _KINDS.get(verb.lower(), "host")
            for text in filter(None, [*dated, rest if is_last or not dated else ""]):
                for host in [text] if kind == "former_name" else _without_qualifiers(text, is_heading):
                    yield Mention("public_note", clause, host, kind, was_supplement)
        if dated and rest:
            subject = rest


def _without_qualifiers(text: str, is_heading: IsHeading) -> list[str | None]:
    """`A/analogs & derivatives & B` names A and B: qualifiers are in lower case, and headings in capitals."""
    return _headings_in(re.sub(r" ?/ ?[a-z]+(?: (?:& )?[a-z]+)*\b", "", text), is_heading)


def host_mentions(
    name: str, previous_indexing: list[str] | None, public_note: str | None, is_heading: IsHeading
) -> list[Mention]:
    """What the descriptor called `name` says of its past. `is_heading` looks a name up in any letter case."""
    mentions = [
        Mention("previous_indexing", line, host)
        for line in previous_indexing or []
        for host in _headings_in(" ".join(line.split()), is_heading)
    ]
    for clause in _CLAUSE_END.split(public_note or ""):
        if len(clause) > _LONGEST_CLAUSE:
            mentions.append(Mention("public_note", clause.strip(), None))
        else:
            mentions += _clause_mentions(name, clause.strip(), is_heading)
    return list(dict.fromkeys(mentions))
