"""What an article's words say about a target: its terms, parts of them, their abbreviations, and its hosts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from meshdb.weak.inputs import Article, Floats, Target
from meshdb.weak.terms import stem_sets, stems, words

Stems = tuple[str, ...]

_DEFINED = re.compile(r"\(([A-Za-z][\w-]{1,11})[);,]")
_CAPITALS = re.compile(r"[A-Z][A-Z0-9]{2,}")
_SLACK = 2  # other words that may stand among those of a term


@dataclass(frozen=True)
class Clues:
    mentions: Floats  # for each sentence, 1 if it has a term's words close together, or an abbreviation of one
    coverage: Floats  # for each sentence, the largest share of a term that it has, rare words counting for more
    in_sentence: bool  # all of a term's words are in one sentence
    in_article: bool
    initials: bool  # a term's initials occur in capitals
    host_alone: bool  # a sentence names a host and not the target


def _windows(sentence: Stems, size: int) -> list[Stems]:
    return [sentence[start : start + size] for start in range(len(sentence))]


class ClueFinder:
    """An abbreviation that two of `articles` define is recognised in all of them."""

    def __init__(self, target: Target, articles: Sequence[Article]) -> None:
        self._terms = stem_sets(target.terms)
        self._hosts = stem_sets(target.hosts)
        self._rarity = {stem: target.rarity.get(stem, 1.0) for term in self._terms for stem in term}
        spelled = [words(term) for term in target.terms if "," not in term]
        # "Ataxia Telangiectasia Mutated Proteins" is ATM: the last word is often left out.
        self._initials = {"".join(w[0] for w in part).upper() for term in spelled for part in (term, term[:-1])}
        defined = Counter(short for article in articles for short in self._abbreviations(article))
        self._common = {short for short, count in defined.items() if count > 1}

    def _abbreviations(self, article: Article) -> set[Stems]:
        found = set()
        for sentence in article.sentences:
            if self._rarity.keys().isdisjoint(stems(sentence)):
                continue
            for match in _DEFINED.finditer(sentence):
                short, before = match[1], stems(sentence[: match.start()])
                tails = [tail for term in self._terms if term.issubset(tail := before[-len(term) - 1 :])]
                if sum(map(str.isupper, short)) > 1 and any(w[0] == short[0].lower() for t in tails for w in t):
                    found.add(stems(short.removesuffix("s")))
        return found - {()}

    def _covered(self, present: frozenset[str]) -> float:
        weigh = self._rarity.__getitem__
        shares = (sum(map(weigh, term & present)) / sum(map(weigh, term)) for term in self._terms if term & present)
        return max(shares, default=0.0)

    def clues(self, article: Article) -> Clues:
        abbreviations = self._common | self._abbreviations(article)
        mentions, coverage, in_sentence, host_alone = [], [], False, False
        for sentence in map(stems, article.sentences):
            present = frozenset(sentence)
            whole = [term for term in self._terms if term <= present]
            mentions.append(
                any(term.issubset(window) for term in whole for window in _windows(sentence, len(term) + _SLACK))
                or any(short in _windows(sentence, len(short)) for short in abbreviations if short[0] in present)
            )
            coverage.append(self._covered(present.intersection(self._rarity)))
            in_sentence |= bool(whole)
            host_alone |= not whole and any(host <= present for host in self._hosts)
        everywhere = {stem for sentence in article.sentences for stem in stems(sentence)}
        return Clues(
            np.array(mentions, np.float64),
            np.array(coverage),
            in_sentence,
            any(term <= everywhere for term in self._terms),
            not self._initials.isdisjoint(_CAPITALS.findall(" ".join(article.sentences))),
            host_alone,
        )
