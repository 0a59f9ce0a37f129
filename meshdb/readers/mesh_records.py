"""What a MeSH record must have, whichever format it came in."""

import re
from collections.abc import Iterable

from meshdb.readers.fields import DESCRIPTOR_UI, BadValue, Row, shown, tidy

_UI = {"descriptor": re.compile(DESCRIPTOR_UI), "supplementary record": re.compile(r"C\d{6}(?:\d{3})?")}


def distinct(texts: Iterable[str | None]) -> list[str]:
    return [text for text in dict.fromkeys(map(tidy, texts)) if text]


def named(kind: str, ui: str | None, name: str | None, terms: Iterable[str | None]) -> Row:
    """A record's UI, name and entry terms. Its name is not one of its entry terms."""
    ui, name = tidy(ui), tidy(name)
    if not ui or not name:
        raise BadValue(f"the {kind} has no {'name' if ui else 'UI'}; if the file is cut short, download it again")
    if not _UI[kind].fullmatch(ui):
        raise BadValue(f"{shown(ui)} is not the UI of a {kind}")
    return {"ui": ui, "name": name, "entry_terms": [term for term in distinct(terms) if term != name]}
