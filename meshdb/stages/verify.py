"""Checking that a warehouse's tables, models and indexes agree, and mending what can be derived again."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from meshdb.errors import QueryError, WarehouseError
from meshdb.stages import registry
from meshdb.stages.leftovers import delete_leftovers
from meshdb.stages.load.texts import delete_unused_texts
from meshdb.stages.refresh import refresh
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import checks
from meshdb.warehouse.upgrade import FORMAT_VERSION, upgrade


@dataclass(frozen=True)
class Fault:
    problem: str
    remedy: str


def verify(warehouse: Warehouse) -> list[Fault]:
    if not warehouse.database.exists():
        raise WarehouseError(f"there is no warehouse in {warehouse.folder}; see --warehouse")
    with warehouse.read() as session:
        try:
            return [*_table_faults(session), *_model_faults(session, warehouse), *_index_faults(session, warehouse)]
        except QueryError as error:
            problem = f"the database cannot be read: {str(error).splitlines()[0]}"
    return [Fault(problem, "restore mesh.duckdb from a copy, or load the files into a new warehouse")]


def _table_faults(session: Session) -> Iterator[Fault]:
    for check in checks():
        problem, remedy = (line.removeprefix("-- ") for line in check.splitlines()[:2])
        for subject, count in session.rows(check):
            if count:
                yield Fault(f"{count:,} {problem.format(subject=subject)}", remedy.format(subject=shlex.quote(subject)))


def _model_faults(session: Session, warehouse: Warehouse) -> Iterator[Fault]:
    for model in registry.stored_models(session).values():
        if model.folder and not registry.is_whole(model.path_in(warehouse)):
            remedy = f"meshdb drop model {shlex.quote(model.model)}, then train it again"
            yield Fault(f"the files of model {model.model} are missing or damaged", remedy)


def _index_faults(session: Session, warehouse: Warehouse) -> Iterator[Fault]:
    for identity, encoder in session.rows("SELECT identity, encoder FROM stored_indexes ORDER BY encoder"):
        from meshdb.stages.embed.index import stored_vectors

        if damaged := stored_vectors(session, warehouse, identity).damaged_files():
            remedy = f"meshdb drop index {shlex.quote(encoder)}, then embed again"
            yield Fault(f"{len(damaged):,} file(s) of index {encoder} are missing or damaged", remedy)


def mend(warehouse: Warehouse) -> None:
    """Derive the counts, names and views again, and delete repeated rows and what interrupted jobs left."""
    with warehouse.exclusively("load"), warehouse.write() as session:
        upgrade(session, FORMAT_VERSION)
        session.run("delete_repeats")
        refresh(session)
        delete_unused_texts(session)
    for workspace in warehouse.folder.glob("work/*"):
        warehouse.discard_workspace(workspace.name)
    delete_leftovers(warehouse)
