"""Removing an encoder's vectors. Labels and models that were made from them stay."""

import shutil

from meshdb.warehouse import Warehouse


def drop_index(warehouse: Warehouse, encoder: str) -> None:
    with warehouse.read() as session:
        identities = session.column("SELECT identity FROM stored_indexes WHERE encoder = ?", [encoder])
    for identity in identities:
        # A warehouse may come from someone else, so a stored name is trusted as a path only if it is a plain hash.
        name = identity if identity.isalnum() else "unknown"
        with warehouse.workspace(f"embed-{name}"):
            with warehouse.write() as session:
                session.run("drop_index", identity=identity)
            shutil.rmtree(warehouse.folder / "indexes" / name, ignore_errors=True)
