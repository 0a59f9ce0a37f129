"""Deleting the files that no table refers to any more. A kill between a commit and this leaves them for next time."""

import re
import shutil

from meshdb.warehouse import Warehouse

_HASH = re.compile(r"[0-9a-f]{16,}")


def delete_leftovers(warehouse: Warehouse) -> None:
    """The folders of dropped or replaced models and indexes, and the checkpoints of training that is stored."""
    # The open session keeps writers out, so no model is halfway to being stored.
    with warehouse.read() as session:
        models = set(session.column("SELECT folder FROM stored_models"))
        indexes = set(session.column("SELECT identity FROM stored_indexes"))
        for kind, used in {"models": models, "indexes": indexes}.items():
            for folder in warehouse.folder.glob(f"{kind}/*"):
                if _HASH.fullmatch(folder.name) and folder.name not in used:
                    shutil.rmtree(folder, ignore_errors=True)
    for workspace in warehouse.folder.glob("work/train-*"):
        if workspace.name.removeprefix("train-") in models:
            warehouse.discard_workspace(workspace.name)
