"""Find descriptors' names and entry terms in sentences, whatever their inflection and word order."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

import Stemmer

from meshdb.weak.inputs import Target

# Letters and digits are split apart, so that CTLA4, CTLA-4 and CTLA 4 agree. "A" and "I" stay: they name vitamins.
_WORD = re.compile(r"[^\W\d_]+|\d+")
_ACCENT_OR_POSSESSIVE = re.compile(r"[\u0300-\u036f]|['\u2019]s\b")
_GREEK_LETTER = re.compile(r"[\u03b1-\u03c9]")
# "ITS Studies" is an entry term, and must not match "its" in a study.
_ACRONYM_LIKE_A_WORD = re.compile(r"\b(?:ALL|AN|ARE|AS|AT|BE|CAN|HAD|HAS|IS|IT|ITS|MAY|NO|NOT|UP|US|WAS|WE|WHO)\b")
_FILLERS = frozenset({"and", "by", "for", "in", "of", "on", "or", "the", "to", "type", "with"})
_MESH_SIZE = 30_000


def words(text: str) -> list[str]:
    """Lower-case words, spelled as MeSH spells them: no accents, and Greek letters by name."""
    marked = _ACRONYM_LIKE_A_WORD.sub(r"\g<0>acronym", text)
    plain = _ACCENT_OR_POSSESSIVE.sub("", unicodedata.normalize("NFKD", marked).casefold())
    plain = _GREEK_LETTER.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", plain)
    return [word for word in _WORD.findall(plain) if word not in _FILLERS]


@lru_cache(200_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and DuckDB calls UDFs from several.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(50_000)
def stems(text: str) -> tuple[str, ...]:
    return tuple(map(_stem, words(text)))


def stem_sets(terms: Iterable[str]) -> set[frozenset[str]]:
    return {frozenset(found) for term in terms if (found := stems(term))}


def rarities(vocabulary: Iterable[Iterable[str]]) -> dict[str, float]:
    """From each descriptor's terms, how telling each stem is: "huntingtin" says more than "protein"."""
    counts = Counter(stem for terms in vocabulary for stem in frozenset[str]().union(*stem_sets(terms)))
    return {stem: math.log(_MESH_SIZE / min(count + 3, _MESH_SIZE / 2)) ** 2 for stem, count in counts.items()}


class TermIndex:
    """Tells which targets a sentence mentions: all the words of one of their terms occur in it."""

    def __init__(self, targets: Sequence[Target]) -> None:
        self._by_longest_word: dict[str, list[tuple[frozenset[str], int]]] = defaultdict(list)
        for column, target in enumerate(targets):
            for term in stem_sets(target.terms):
                self._by_longest_word[max(term, key=len)].append((term, column))

    def mentioned(self, sentence: str) -> set[int]:
        present = set(stems(sentence))
        keys = self._by_longest_word.keys() & present
        return {column for key in keys for term, column in self._by_longest_word[key] if term <= present}
