"""What a file's name tells: its MeSH year, and its number in NLM's baseline and updates.

A zip may hold files of several years, so a member's own name comes before the zip's.
"""

import re

from meshdb.readers.format import Format
from meshdb.readers.source import Source

_NLM_FILE = re.compile(r"(?:pubmed|medline)(?:sample)?(\d\d)n(\d{4})(?!\d)", re.IGNORECASE)
_YEAR = r"(?<!\d)(19[6-9]\d|20\d\d)(?!\d)"
_RELEASE = re.compile(rf"(?<![a-z])(?:desc|supp|d|c){_YEAR}", re.IGNORECASE)
_DUMP = re.compile(rf"(?:allMeSH|BioASQ)[^0-9]*{_YEAR}", re.IGNORECASE)


def mesh_year_of(source: Source, format: Format) -> int | None:
    """The year of MeSH that a vocabulary or a dump is named for. An export's name says when it was made, not that."""
    for name in reversed(source.file_names):
        if format.holds != "articles" and len(years := set(_RELEASE.findall(name) or re.findall(_YEAR, name))) == 1:
            return int(years.pop())
        if format.name == "bioasq" and (found := _DUMP.search(name)):
            return int(found[1])
        if format.name == "pubmed-xml" and (found := _NLM_FILE.search(name)):
            return 2000 + int(found[1])
    return None


def file_number_of(source: Source) -> int | None:
    """NLM's files apply in the order of this number."""
    return next((int(found[2]) for found in map(_NLM_FILE.search, reversed(source.file_names)) if found), None)
