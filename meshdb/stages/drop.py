"""Removing a snapshot, a model, a MeSH release or an index, with all that only it used."""

from collections.abc import Callable
from dataclasses import dataclass

from meshdb.errors import InputError
from meshdb.stages.kept import keep_counts
from meshdb.stages.leftovers import delete_leftovers
from meshdb.stages.refresh import refresh
from meshdb.warehouse import Warehouse


def _drop_snapshot(warehouse: Warehouse, name: str) -> None:
    # A running load counts on the texts that are stored already.
    with warehouse.exclusively("load"), warehouse.write() as session:
        snapshot_id = session.value("SELECT snapshot_id FROM stored_snapshots WHERE snapshot = ?", [name])
        session.run("drop_snapshot", snapshot_id=snapshot_id)
        session.run("delete_released_texts")
        refresh(session)


def _drop_model(warehouse: Warehouse, name: str) -> None:
    with warehouse.write() as session:
        session.run("drop_model", model=name)
        session.run("drop_weak_run", subject=name)


def _drop_index(warehouse: Warehouse, encoder: str) -> None:
    """Labels and models that were made from its vectors stay."""
    with warehouse.read() as session:
        identities = session.column("SELECT identity FROM stored_indexes WHERE encoder = ?", [encoder])
    for identity in identities:
        # A warehouse may come from someone else, so a stored name is trusted as a path only if it is a plain hash.
        job = f"embed-{identity if identity.isalnum() else 'unknown'}"
        warehouse.discard_workspace(job)
        with warehouse.exclusively(job), warehouse.write() as session:
            session.run("drop_index", identity=identity)


def _drop_release(warehouse: Warehouse, name: str) -> None:
    from meshdb.stages.load.vocabulary import refresh_vocabulary

    with warehouse.exclusively("load"), warehouse.write() as session:
        session.run("drop_release", release=int(name))
        refresh_vocabulary(session)


@dataclass(frozen=True)
class Droppable:
    names: str  # a query
    drop: Callable[[Warehouse, str], None]


DROPPABLE = {
    "snapshot": Droppable("SELECT snapshot FROM snapshots", _drop_snapshot),
    "model": Droppable("SELECT model FROM stored_models ORDER BY model", _drop_model),
    "release": Droppable("SELECT release::VARCHAR FROM releases", _drop_release),
    "index": Droppable("SELECT DISTINCT encoder FROM stored_indexes ORDER BY encoder", _drop_index),
}


def drop(warehouse: Warehouse, name: str, kind: str | None) -> str:
    """Remove what has that name. Returns its kind."""
    if kind is not None and kind not in DROPPABLE:
        raise InputError(f"cannot drop a {kind!r}; choose one of {', '.join(DROPPABLE)}")
    with warehouse.read() as session:
        stored = {each: session.column(DROPPABLE[each].names) for each in ([kind] if kind else DROPPABLE)}
    matches = [each for each, names in stored.items() if name in names]
    if len(matches) > 1:
        raise InputError(f"{name!r} is a {' and a '.join(matches)}; say which: meshdb drop {matches[0]} NAME")
    if matches:
        DROPPABLE[matches[0]].drop(warehouse, name)
    # Also without a match, since an earlier drop of it may have been killed before it came to these.
    delete_leftovers(warehouse)
    keep_counts(warehouse)
    if not matches:
        listed = "; ".join(f"{each} {', '.join(names)}" for each, names in stored.items() if names)
        raise InputError(f"there is no {kind or 'snapshot, model or index'} {name!r}; stored: {listed or 'none'}")
    return matches[0]
