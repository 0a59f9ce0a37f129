"""A table's headings: lists, printed lists or joined text, of names, UIs or both."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from meshdb.readers.fields import DESCRIPTOR_UI, BadValue, Heading, shown, tidy
from meshdb.readers.table_values import text_cell

# No name in MeSH has any of ; | / * : [ or ", so these only ever separate and mark.
_SEPARATOR = re.compile(r"[;|]")
_PRINTED_LIST = re.compile(r"\[(.*)\]|\{(.*)\}|c\((.*)\)|\((['\"].*)\)", re.DOTALL)
_LIST_ITEM = re.compile(r"""(?:np\.str_\(|u)?(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')\)?|([^\s,][^,]*+)""")
_ESCAPE = re.compile(r"\\u([0-9a-cA-C][0-9a-fA-F]{3})|\\(.)")
_UI = re.compile(rf"(?:mesh:|https?://\S*/)?({DESCRIPTOR_UI})(?![0-9])", re.IGNORECASE)
_NAME_THEN_UI = re.compile(rf"(.*)[(\[:] ?({DESCRIPTOR_UI})[)\]]?", re.IGNORECASE)
_LONGEST_HEADING = 1000
_MOST_COMMAS = 12  # in one name; MeSH's most is 7


@lru_cache(maxsize=1 << 16)
def heading_of(item: str) -> Heading:
    """`Liver Neoplasms/*drug therapy`, `D008113` or `D008113:Liver Neoplasms*`."""
    if len(item) > _LONGEST_HEADING:
        raise BadValue(f"{shown(item)} is too long to be a heading; name the right column with --column")
    major, text = "*" in item, tidy(item.replace("*", "").replace("\u2019", "'")) or ""
    if found := _UI.match(text):
        return tidy(text[found.end() :].partition("/")[0].lstrip(" :=")), found[1].upper(), major
    name = text.partition("/")[0].strip()
    if found := _NAME_THEN_UI.fullmatch(name):
        return tidy(found[1]), found[2].upper(), major
    return name or None, None, major


def _printed_items(inside: str) -> list[str]:
    items = []
    for double, single, bare in _LIST_ITEM.findall(inside):
        if bare.startswith(("...", "{", "[", '("', "('", ":", "'", '"')):
            raise BadValue(f"{shown(inside)} is not a whole list of names or UIs; export the headings joined by ;")
        item = _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), double or single)
        items.append(item or text_cell(bare) or "")
    return items


def _separated(cell: object) -> list[str] | str:
    """The cell's items, or its text if nothing but commas may separate them."""
    if isinstance(cell, list):
        if not all(item is None or isinstance(item, str) for item in cell):
            raise BadValue(f"{shown(cell)} is not a list of names or UIs; name the right column with --column")
        return [item for item in cell if item]
    text = text_cell(cell) or ""
    if printed := _PRINTED_LIST.fullmatch(text):
        text = printed[printed.lastindex or 0].strip()
        if re.search(r"""(?:^|, ?)(?:np\.str_\(|u)?['"{]""", text):
            return _printed_items(text)
    elif text.startswith("["):
        raise BadValue(f"the list {shown(text)} is cut short; export it again")
    if _SEPARATOR.search(text):
        return _SEPARATOR.split(text)
    return text.split("\n") if "\n" in text else text


class HeadingSplitter:
    """Splits one column's cells. `DNA, Bacterial` alone does not tell how, so it looks at a sample of the column."""

    def __init__(self, sample: Iterable[object], known_names: frozenset[str], one_per_cell: bool = False) -> None:
        self._known = frozenset(name.casefold() for name in known_names)
        self._one_per_cell = one_per_cell
        self.has_separator = self.marks_major = False
        for cell in sample:
            self.marks_major = self.marks_major or "*" in str(cell)
            with suppress(BadValue):  # reported with its row, when that is read
                self.has_separator = self.has_separator or isinstance(_separated(cell), list)

    def items(self, cell: object) -> list[str]:
        separated = _separated(cell)
        if isinstance(separated, list):
            return separated
        if self.has_separator or self._one_per_cell or "," not in separated:
            return [separated] if separated else []
        return self._split_at_commas(separated)

    def _split_at_commas(self, text: str) -> list[str]:
        pieces = [piece.strip() for piece in text.split(",")]
        if all(_UI.fullmatch(piece) for piece in pieces):
            return pieces
        if not self._known:
            raise BadValue(
                f"the headings {shown(text)} are joined by commas, which names contain too; "
                "load a MeSH release first, or join them with ;"
            )
        pieces, items, start = text.split(","), [], 0
        while start < len(pieces):
            ends = range(min(start + _MOST_COMMAS + 1, len(pieces)), start + 1, -1)
            end = next((end for end in ends if self._is_one_name(pieces[start:end])), start + 1)
            items.append(",".join(pieces[start:end]))
            start = end
        return items

    def _is_one_name(self, pieces: list[str]) -> bool:
        has_inner_qualifier = any("/" in piece for piece in pieces[:-1])
        return not has_inner_qualifier and (heading_of(",".join(pieces))[0] or "").casefold() in self._known
