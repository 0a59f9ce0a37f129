"""Deleting the files that no table refers to any more. A kill between a commit and this leaves them for next time."""

import re
import shutil

from meshdb.warehouse import Warehouse

_HASH = re.compile(r"[0-9a-f]{16,}")


def delete_leftovers(warehouse: Warehouse) -> None:
    """Dropped or replaced models and indexes, an abandoned job's vectors, and a stored model's checkpoints."""
    # The open session keeps writers out, so no model is halfway to being stored.
    with warehouse.read() as session:
        models = set(session.column("SELECT folder FROM stored_models"))
        indexes = set(session.column("SELECT identity FROM stored_indexes"))
        for kind, used in {"models": models, "indexes": indexes}.items():
            for folder in warehouse.folder.glob(f"{kind}/*"):
                if _HASH.fullmatch(folder.name) and folder.name not in used:
                    shutil.rmtree(folder, ignore_errors=True)
        listed = set(session.rows("SELECT identity, file FROM vector_shards"))
        for file in warehouse.folder.glob("indexes/*/vectors-*.faiss"):
            is_staged = (warehouse.folder / "work" / f"embed-{file.parent.name}").exists()
            if not is_staged and (file.parent.name, file.name) not in listed:
                file.unlink()
    for workspace in warehouse.folder.glob("work/train-*"):
        if workspace.name.removeprefix("train-") in models:
            warehouse.discard_workspace(workspace.name)
