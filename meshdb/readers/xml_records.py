"""The records of an NLM XML file, one element at a time, in flat memory and without its DTD."""

import codecs
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

from lxml import etree

from meshdb.readers import limits
from meshdb.readers.fields import BadValue, Row
from meshdb.readers.source import Source

Element: TypeAlias = Any  # lxml has no annotations

_COMMENT_OR_INSTRUCTION = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*+"|'[^']*+'"""
_SUBSET = rf"""\[(?:{_COMMENT_OR_INSTRUCTION}|{_QUOTED}|<(?!\?|!--)|[^]<"'])*+]"""
_DOCTYPE = rf"""<!DOCTYPE(?:{_QUOTED}|{_SUBSET}|[^>["'])*+>"""
_PROLOG = re.compile(rf"(?:\s|{_COMMENT_OR_INSTRUCTION}|{_DOCTYPE})*+(?=<([A-Za-z_][\w.:-]*))", re.DOTALL)
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
# Editors save a file in another of these and leave its declaration as it was, so the bytes decide.
_TOLD_BY_CONTENT = ("utf-8", "utf-16", "ascii", "iso8859-1", "cp1252")


def root_of(head: str) -> str | None:
    """The name of the root element, if the text starts as XML does."""
    prolog = _PROLOG.match(head)
    return prolog[1] if prolog else None


def _as_declared(source: Source) -> Source:
    declared = _DECLARED_ENCODING.match(source.start())
    if declared and source.encoding is None:
        with suppress(LookupError):
            name = codecs.lookup(declared[1].decode()).name
            if name not in _TOLD_BY_CONTENT and not name.startswith("utf") and "<".encode(name) == b"<":
                return replace(source, encoding=name)
    return source


def _without_prolog(source: Source) -> Iterator[str]:
    """The parser never sees the file's DOCTYPE, so it has nothing to fetch or expand."""
    blocks = _as_declared(source).text()
    head = next(blocks, "")
    prolog = _PROLOG.match(head)
    if prolog is None:
        raise source.refusal("does not start as XML does")
    if "<!ENTITY" in prolog[0]:
        raise source.refusal("declares XML entities, which NLM's files never do; download it again from NLM")
    return chain(["\n" * prolog[0].count("\n") + head[prolog.end() :]], blocks)


def _may_quote_tags(block: str) -> bool:
    """Whether a comment, CDATA section or processing instruction may start here."""
    for mark in "!?":  # far rarer than "<", and so faster to look for
        at = block.find(mark)
        while at >= 0:
            if at == 0 or block[at - 1] == "<":
                return True
            at = block.find(mark, at + 1)
    return False


def _pruned(blocks: Iterable[str], unread: Collection[str]) -> Iterator[str]:
    """The text with unread elements cut out, since building their trees is most of a parser's work.

    An element that spans two blocks stays. So does everything from the first place where a tag may be mere text.
    Line breaks are kept, for messages.
    """
    opening = re.compile(rf"<({'|'.join(unread)})(?:\s[^<>/]*+)?>")
    safe = True
    for block in blocks:
        safe = safe and not _may_quote_tags(block)
        kept, done = [], 0
        while safe and (found := opening.search(block, done)):
            end = block.find(f"</{found[1]}>", found.end())
            if end < 0:
                break
            if block.find(f"<{found[1]}", found.end(), end) >= 0:  # nested, or never closed
                break
            kept += [block[done : found.start()], "\n" * block.count("\n", found.start(), end)]
            done = end + len(found[1]) + 3
        yield "".join([*kept, block[done:]])


def xml_rows(
    source: Source,
    tags: Collection[str],
    unread: Collection[str],
    rows_of: Callable[[Element], Iterable[Row]],
    prose: Collection[str] = (),
) -> Iterator[Row]:
    """`rows_of` each element named in `tags`. White space between elements is dropped, except within `prose`."""
    parser = etree.XMLPullParser(
        tag=list(tags),
        encoding="utf-8",
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        resolve_entities="internal",  # with False, lxml starts afresh after an undefined entity and reports nothing
        collect_ids=False,
    )
    parser.feed(f"<!DOCTYPE set [{''.join(f'<!ELEMENT {tag} ANY>' for tag in prose)}]>".encode())
    characters, tags_seen, line = 0, 0, 1  # the counts are since the last record
    try:
        for text in _pruned(_without_prolog(source), unread):
            characters, tags_seen = characters + len(text), tags_seen + text.count("<")
            if tags_seen > limits.RECORD_TAGS:
                raise source.refusal(f"the record after line {line:,} has over {limits.RECORD_TAGS:,} tags")
            if characters > limits.RECORD_CHARACTERS:
                raise source.refusal(f"the record after line {line:,} {limits.TOO_LARGE}")
            parser.feed(text.encode(errors="surrogatepass"))
            record = None
            for _, record in parser.read_events():
                line = record.sourceline
                yield from rows_of(record)
            if record is not None:
                characters = tags_seen = 0
                _release(record)
        parser.close()
    except etree.XMLSyntaxError as error:
        reason = " ".join(error.msg.split())[:200]
        raise source.refusal(f"is cut short or is not well-formed XML ({reason}); download it again") from error
    except BadValue as error:
        raise source.refusal(f"record at line {line:,}: {error}") from error


def _release(record: Element) -> None:
    """Frees the record and all that came before it. What follows is still being built."""
    record.clear(keep_tail=True)
    while (parent := record.getparent()) is not None:
        del parent[: parent.index(record)]
        record = parent


def children_of(element: Element | None) -> dict[str, Element]:
    """The direct children by name, which is several times faster than a `find` for each."""
    return {} if element is None else {child.tag: child for child in element}


def text_of(element: Element | None) -> str | None:
    """All the text inside an element, that of its inline markup included."""
    if element is None:
        return None
    return "".join(element.itertext()) if len(element) else element.text
