"""Name the likely cause of an alert from its evidence, or say that the evidence does not decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

VOCABULARY, INDEXING, LITERATURE, ECHO, UNDECIDED = "vocabulary", "indexing", "literature", "echo", "undecided"
_SURE = 2  # standard errors
_HANDED_OVER = 1 / 3  # of the articles gained or lost


@dataclass(frozen=True)
class TextEvidence:
    """Whether the articles' own words followed the heading."""

    gained: float  # articles that the heading gained beyond its expected count; negative if lost
    mention_rate: float  # the share of the heading's articles whose text names it
    mentions_from: int
    mentions_to: int
    growths: Sequence[float]  # the ratios of mentions to expect if nothing changed, by each measure of size

    def verdict(self) -> str:
        verdicts = {self._verdict(growth) for growth in self.growths}
        return verdicts.pop() if len(verdicts) == 1 else UNDECIDED

    def _verdict(self, growth: float) -> str:
        """New literature brings its mentions along, and new indexing brings none. One of the two must be ruled out."""
        if_literature = abs(self.gained) * self.mention_rate
        observed = (self.mentions_to - self.mentions_from * growth) * (1 if self.gained > 0 else -1)
        error = sqrt((self.mentions_from + self.mentions_to + 1) * growth)
        if observed >= if_literature / 2:
            return LITERATURE if observed > _SURE * error else UNDECIDED
        return INDEXING if if_literature - observed > _SURE * error else UNDECIDED


@dataclass(frozen=True)
class ThesaurusChange:
    """Something that MeSH changed at the time of an alert."""

    relation: str  # to the alerted descriptor: itself, parent, child, successor or neighbor
    change: str  # added, removed, moved, scope note or annotation
    gained: float  # articles that the changed descriptor gained; negative if lost
    alerted: bool  # whether it has an alert of its own for the same years


@dataclass(frozen=True)
class Cause:
    name: str
    change: ThesaurusChange | None = None  # what a vocabulary change was


def likely_cause(is_echo: bool, text: TextEvidence, changes: Sequence[ThesaurusChange]) -> Cause:
    """MeSH edits thousands of records a year, so an edit alone proves nothing: the counts must bear it out."""
    if is_echo:
        return Cause(ECHO)
    for change in changes:
        if change.relation == "itself" and change.change == ("added" if text.gained > 0 else "removed"):
            return Cause(VOCABULARY, change)
    verdict = text.verdict()
    if verdict == LITERATURE:
        return Cause(LITERATURE)
    if handovers := [change for change in changes if _is_handover(change, text.gained)]:
        return Cause(VOCABULARY, max(handovers, key=lambda change: abs(change.gained)))
    if verdict == INDEXING and (edits := [change for change in changes if _is_telling_edit(change)]):
        return Cause(VOCABULARY, min(edits, key=lambda change: (change.relation != "itself", change.change)))
    return Cause(verdict)


def _is_handover(change: ThesaurusChange, gained: float) -> bool:
    """A relative that was added took much of what the descriptor lost, or one that was removed left it as much."""
    return (
        change.relation in ("parent", "child", "successor")
        and change.change == ("removed" if gained > 0 else "added")
        and -change.gained * gained >= _HANDED_OVER * gained**2
    )


def _is_telling_edit(change: ThesaurusChange) -> bool:
    """An edit to its own record, or to the instructions of a relative whose indexing changed too."""
    if change.relation == "itself":
        return change.change in ("moved", "scope note", "annotation")
    return change.alerted and change.change in ("scope note", "annotation")
