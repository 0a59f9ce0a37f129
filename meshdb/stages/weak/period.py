"""Which snapshots and MeSH years a weak labelling compares."""

from dataclasses import dataclass

from meshdb.errors import InputError, WarehouseError
from meshdb.stages.prerequisites import require
from meshdb.warehouse import Session


@dataclass(frozen=True)
class Period:
    """With one snapshot on both sides, each descriptor's introduction divides it. A backtest has no years."""

    snapshot: str
    test_snapshot: str
    old_year: int | None = None
    new_year: int | None = None

    def __str__(self) -> str:
        if self.snapshot == self.test_snapshot:
            return f"introduced from {self.old_year} to {self.new_year}, in snapshot {self.snapshot}"
        return f"new in MeSH {self.new_year} since snapshot {self.snapshot}"


def usable_snapshots(session: Session, named: str | None) -> list[tuple[str, int | None]]:
    """Names and MeSH years, newest and largest first: the named snapshot, else the dumps, else the collections."""
    require(session, "snapshots", "releases")
    found = session.rows(
        "SELECT snapshot, mesh_year, kind FROM snapshots WHERE articles > without_headings "
        "ORDER BY kind DESC, CASE WHEN kind = 'dump' THEN mesh_year END DESC NULLS LAST, articles DESC, snapshot"
    )
    if not found:
        raise WarehouseError("no loaded article has headings, so none can be a candidate; load indexed articles")
    if named := named or session.value("SELECT snapshot FROM settings"):
        if chosen := [(name, year) for name, year, _ in found if name == named]:
            return chosen
        raise InputError(f"there is no indexed snapshot {named!r}; stored: {', '.join(name for name, *_ in found)}")
    return [(name, year) for name, year, kind in found if kind == found[0][2]]


def choose_period(session: Session, old: int | None, new: int | None, snapshot: str | None) -> Period:
    snapshots = usable_snapshots(session, snapshot)
    of_year = {year: name for name, year in reversed(snapshots) if year is not None}
    leader, leader_year = snapshots[0]
    if new is None:
        later = [year for year in of_year if old is None or year > old]
        paired = len(of_year) > 1 and later and leader_year is not None
        new = max(later) if paired else session.value("SELECT max(release) FROM release_descriptors")
    if old is None:
        old = max((year for year in of_year if year < new), default=new - 1)
    if old > new:
        raise InputError(f"--old {old} is later than the new MeSH year, {new}; give an earlier one, or --new")
    if old in of_year and new in of_year:
        return Period(of_year[old], of_year[new], old, new)
    single = of_year.get(new, leader)
    return Period(single, single, old, new)
