"""Bringing a database file to this release's format and views."""

import logging

from meshdb.errors import QueryError, WarehouseError
from meshdb.warehouse import scripts
from meshdb.warehouse.session import Session, literal, quoted

log = logging.getLogger(__name__)
FORMAT_VERSION = 2
OWN_COLUMNS = "FROM duckdb_columns() WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal"
NOT_OURS = "mesh.duckdb was not written by meshdb; choose another folder with --warehouse"


def stored_format(session: Session) -> tuple[int, str | None]:
    """The file's format version and the digest of its views."""
    try:
        [(version, digest)] = session.rows("SELECT version, views_digest FROM warehouse_format")
    except QueryError as error:
        if not str(error).startswith("Catalog Error"):
            raise
        raise WarehouseError(NOT_OURS) from error
    if version > FORMAT_VERSION:
        raise WarehouseError(
            f"this warehouse has format {version}, and this meshdb reads up to {FORMAT_VERSION}; upgrade meshdb"
        )
    return version, digest


def upgrade(session: Session, version: int) -> None:
    """Migrate from `version` (0 for an empty file) and refresh the views, within the caller's transaction."""
    for target, script in scripts.migrations():
        if target > version:
            session.execute(script)
    session.execute("UPDATE warehouse_format SET version = ?", [FORMAT_VERSION])
    _install_views(session)


def upgrade_in_memory(session: Session, version: int) -> None:
    """For a read-only file: the tables that it lacks, and this release's views, stand before its own for a session."""
    session.execute(
        "SET search_path = 'memory.main,mesh.main'; "
        "CREATE TABLE warehouse_format AS SELECT * REPLACE ([]::VARCHAR[] AS views) FROM mesh.warehouse_format"
    )
    upgrade(session, version)
    session.execute("BEGIN READ ONLY")


def _install_views(session: Session) -> None:
    installed = session.value("SELECT views FROM warehouse_format")
    present = session.column(
        "SELECT lower(table_name) FROM information_schema.tables "
        "WHERE table_catalog = current_database() AND table_schema = 'main'"
    )
    if taken := sorted(set(present) & scripts.views().keys() - set(installed)):
        log.warning("meshdb's views were not updated, since you have your own %s; rename it", ", ".join(taken))
        return
    for name in installed:
        session.execute(f"DROP {'VIEW' if name in present else 'MACRO TABLE'} IF EXISTS {quoted(name)}")
    for view in scripts.views_in_dependency_order():
        session.execute(view.sql)
        session.execute(f"COMMENT ON {'MACRO TABLE' if view.is_macro else 'VIEW'} {view.name} IS {literal(view.grain)}")
    columns = session.rows(f"SELECT table_name, column_name FROM ({OWN_COLUMNS})")
    meanings = {view.name: view.meanings for view in scripts.views().values() if view.is_public}
    for name, column in columns:
        if meaning := meanings.get(name, {}).get(column):
            session.execute(f"COMMENT ON COLUMN {name}.{quoted(column)} IS {literal(meaning)}")
    session.execute(
        "UPDATE warehouse_format SET views_digest = ?, views = ?", [scripts.views_digest(), list(scripts.views())]
    )
