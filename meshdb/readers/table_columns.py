"""Which of a table's columns holds which field."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from meshdb.errors import InputError
from meshdb.readers.fields import BadValue, shown

PMID_SPELLINGS = "pmid, pubmed id, pmids, pubmed, pubmed identifier, medline pmid"


@lru_cache(maxsize=1024)
def _folded(name: str) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold()


@dataclass(frozen=True)
class Columns:
    """The fields that a kind of table has, and the columns that the user named for them."""

    spellings: Mapping[str, str]  # field -> its usual column names, joined by commas, the best first
    required: Sequence[Sequence[str]]  # one field of each group is needed
    optional_by_choice: Sequence[str]  # `--column FIELD=` may waive these
    chosen: Mapping[str, str]

    def __post_init__(self) -> None:
        for field in self.chosen.keys() - self.spellings.keys():
            raise InputError(f"--column {field}=: no such field; the fields are {', '.join(self.spellings)}")

    def positions(self, header: Sequence[object]) -> dict[str, int]:
        """Where each field is. A column that the user named for one field is no other's."""
        names = [None if name is None else _folded(str(name)[:200]) for name in header]
        taken = set(map(_folded, self.chosen.values()))
        found = {}
        for field, spellings in self.spellings.items():
            if field not in self.chosen:
                wanted = [name for name in map(_folded, spellings.split(",")) if name not in taken]
                if best := next((name for name in wanted if name in names), None):
                    found[field] = names.index(best)
            elif self.chosen[field] in header and self.chosen[field]:
                found[field] = header.index(self.chosen[field])
            elif (name := _folded(self.chosen[field])) and name in names:
                found[field] = names.index(name)
        return found

    def problem_with(self, header: Sequence[object]) -> str | None:
        """Why a table with this header cannot be read, if it cannot."""
        found = self.positions(header)
        problems = [f"no column {shown(name)}" for field, name in self.chosen.items() if name and field not in found]
        for group in self.required:
            field = group[0]
            waivable = field in self.optional_by_choice
            if (
                found.keys().isdisjoint(group)
                and not self.chosen.get(field)
                and not (waivable and field in self.chosen)
            ):
                without = f", or pass --column {field}= to load without" if waivable else ""
                problems.append(f"no {field} column (name it with --column {field}=NAME{without})")
        problems += [
            f"two columns named {shown(header[at])} (remove one)"
            for at in found.values()
            if header.count(header[at]) > 1
        ]
        listed = ", ".join(shown(name) for name in header[:30] if name not in (None, ""))
        return f"has {' and '.join(problems)}; its columns are {listed or 'none'}" if problems else None

    def checked_positions(self, header: Sequence[object]) -> dict[str, int]:
        if problem := self.problem_with(header):
            raise BadValue(problem)
        return self.positions(header)

    def header_among(self, rows: Sequence[Sequence[object]]) -> int:
        """Which row is the header, since titles and notes may stand above it."""
        return max(range(len(rows)), key=lambda at: (len(self.positions(rows[at])), _filled(rows[at]) > 1))


def _filled(row: Sequence[object]) -> int:
    return sum(cell not in (None, "") for cell in row)
