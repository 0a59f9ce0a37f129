"""Finding the descriptor that a user means."""

import difflib
from typing import NamedTuple

from meshdb.errors import InputError
from meshdb.warehouse import Session


class Descriptor(NamedTuple):
    name: str
    ui: str | None


def find_descriptor(session: Session, typed: str) -> Descriptor:
    """By UI, name, former name or entry term, in any letter case. The refusal suggests near matches."""
    spelling = " ".join(typed.split()).lower()
    found = session.rows(
        "SELECT descriptor, ui FROM descriptor_names WHERE spelling = ? "
        "QUALIFY priority = min(priority) OVER () ORDER BY descriptor",
        [spelling],
    )
    found = [each for each in found if each[0] == typed] or found
    if len(found) > 1:
        raise InputError(
            f"{typed!r} fits {'; '.join(f'{name} ({ui})' if ui else name for name, ui in found)}. Give one"
        )
    if not found:
        near = near_matches(session, spelling)
        hint = f"did you mean {'; '.join(near)}?" if near else "see the view `descriptors`, or load a MeSH release"
        raise InputError(f"there is no descriptor {typed!r}; {hint}")
    return Descriptor(*found[0])


def near_matches(session: Session, spelling: str) -> list[str]:
    candidates = dict(
        session.rows(
            "SELECT spelling, descriptor FROM descriptor_names WHERE kind <> 'ui' "
            "ORDER BY contains(spelling, $typed) DESC, jaro_winkler_similarity(spelling, $typed) DESC, "
            "spelling LIMIT 200",
            {"typed": spelling},
        )
    )
    close = difflib.get_close_matches(spelling, candidates, n=10, cutoff=0.75)
    containing = [candidate for candidate in candidates if spelling and spelling in candidate]
    return list(dict.fromkeys(candidates[candidate] for candidate in close + containing))[:3]
