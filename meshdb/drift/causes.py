"""Name the likely cause of an alert from its evidence, or say that the evidence does not decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

VOCABULARY, INDEXING, LITERATURE, ECHO, UNDECIDED = "vocabulary", "indexing", "literature", "echo", "undecided"
_SURE_ODDS = 4
_HALF_AND_HALF = 0.1  # a text that followed the heading 40 to 60% of the way speaks for neither cause
_HANDED_OVER = 1 / 3  # of the articles gained or lost


@dataclass(frozen=True)
class TextEvidence:
    """Whether the articles' own words followed the heading. A mention may be a weight, not only 0 or 1."""

    gained: float  # articles that the heading gained beyond its expected count; negative if lost
    mention_rate: float  # the mean mention in the heading's articles
    mentions_from: float
    mentions_to: float
    squares: float  # the sum of the squared mentions in both years
    growths: Sequence[float]  # the ratios of mentions to expect if nothing changed, by each measure of size

    def verdict(self) -> str:
        verdicts = {self._verdict(growth) for growth in self.growths}
        return verdicts.pop() if len(verdicts) == 1 else UNDECIDED

    def _verdict(self, growth: float) -> str:
        """New literature brings its mentions along, and new indexing brings none."""
        if_literature = abs(self.gained) * self.mention_rate
        observed = (self.mentions_to - self.mentions_from * growth) * (1 if self.gained > 0 else -1)
        beyond_halfway = observed - if_literature / 2
        log_odds = beyond_halfway * if_literature / ((self.squares + 1) * growth)
        if abs(log_odds) < log(_SURE_ODDS) or abs(beyond_halfway) < _HALF_AND_HALF * if_literature:
            return UNDECIDED
        return LITERATURE if log_odds > 0 else INDEXING


@dataclass(frozen=True)
class ThesaurusChange:
    """Something that MeSH changed at the time of an alert."""

    release: int
    relation: str  # to the alerted descriptor: itself, parent, child, successor or neighbor
    name: str  # of the changed descriptor
    change: str  # added, removed, renamed, moved, scope_note or annotation
    gained: float  # articles that the changed descriptor gained; negative if lost
    alerted: bool  # whether it has an alert of its own for the same years


def likely_cause(
    is_echo: bool, gained: float, text: TextEvidence, changes: Sequence[ThesaurusChange]
) -> tuple[str, ThesaurusChange | None]:
    """The cause, and the change to blame if it is the vocabulary. `gained` is the descriptor's own gain in articles.

    MeSH edits thousands of records a year, so an edit alone proves nothing: the counts must bear it out.
    """
    if is_echo:
        return ECHO, None
    # Its company can change while its count holds; then nothing was handed over.
    count_moved = abs(gained) >= abs(text.gained) / 2
    for change in changes:
        if count_moved and change.relation == "itself" and change.change == ("added" if gained > 0 else "removed"):
            return VOCABULARY, change
    if handovers := [change for change in changes if count_moved and _is_handover(change, gained)]:
        return VOCABULARY, max(handovers, key=lambda change: (abs(change.gained), change.name))
    verdict = text.verdict()
    if verdict == LITERATURE:
        return LITERATURE, None
    # Where the texts cannot tell, only new instructions to indexers are evidence enough.
    edits = [
        edit for edit in changes if _is_telling_edit(edit) and (verdict == INDEXING or edit.change == "annotation")
    ]
    if edits:
        return VOCABULARY, min(
            edits, key=lambda edit: (edit.relation != "itself", edit.change, edit.name, edit.release)
        )
    return verdict, None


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
        return change.change in ("moved", "scope_note", "annotation")
    return change.alerted and change.change == "annotation"
