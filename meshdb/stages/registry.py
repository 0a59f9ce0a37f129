"""The warehouse's models: storing one with its files, and finding one."""

import shutil
from collections.abc import Container, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, count
from pathlib import Path

from meshdb.errors import InputError, ModelError
from meshdb.files import digest_of, replacing
from meshdb.stages.refresh import refresh
from meshdb.warehouse import Session, Warehouse

_CHECKSUMS = "checksums.txt"
SCORE_FLOOR = 0.05
WEAK = "weak"  # the kind of classifier that `weak label` trains


@dataclass(frozen=True)
class Model:
    """A row of stored_models."""

    model: str
    classifier: str
    digest: str
    encoder: str | None = None
    trained_through: int | None = None
    threshold: float | None = None
    score_floor: float = SCORE_FLOOR
    scores_all: bool = False
    folder: str | None = None

    def path_in(self, warehouse: Warehouse) -> Path:
        if self.folder is None:
            raise ModelError(f"{self.model} was imported, so meshdb cannot run it; use `meshdb predict --from FILE`")
        return warehouse.models_folder / Path(self.folder).name


def stored_models(session: Session) -> dict[int, Model]:
    rows = session.records("FROM stored_models ORDER BY model")
    return {model_id: Model(**row) for model_id, row in ((row.pop("model_id"), row) for row in rows)}


def find_model(session: Session, name: str) -> tuple[int, Model]:
    models = stored_models(session)
    for model_id, model in models.items():
        if model.model == name:
            return model_id, model
    raise InputError(f"there is no model {name!r}; stored: {', '.join(m.model for m in models.values()) or 'none'}")


def checked_name(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise InputError(f"{name!r} cannot be a model's name; give one line of text")
    return name


def free_name(base: str, taken: Container[str]) -> str:
    return next(name for name in chain([base], (f"{base}-{number}" for number in count(2))) if name not in taken)


def store_model(
    session: Session, model: Model, labels: Sequence[tuple[str | None, str | None]], mesh_year: int | None
) -> int:
    """Add a model in place of any of its name. `labels` are the (name, UI) of its outputs, as of `mesh_year`."""
    import pyarrow as pa

    session.run("drop_model", model=model.model)
    model_id = int(session.value("SELECT coalesce(max(model_id), 0) + 1 FROM stored_models"))
    names, uis = (pa.array(column, pa.string()) for column in zip(*labels, strict=True))
    session.register("model_labels", pa.table({"position": range(len(labels)), "name": names, "ui": uis}))
    session.run("add_model", model_id=model_id, mesh_year=mesh_year, **asdict(model))
    refresh(session)
    return model_id


def place_model_files(warehouse: Warehouse, trained: Path, model: Model) -> None:
    """Copy finished weights under models/. Call it inside the transaction that stores the model.

    The workspace keeps its copy until then, so a kill at any moment loses no training.
    """
    folder = model.path_in(warehouse)
    if not is_whole(folder):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(trained, folder)
        with replacing(folder / _CHECKSUMS) as temporary:
            temporary.write_text(_checksums(trained), "utf-8")


def is_whole(folder: Path) -> bool:
    """Whether a model's folder holds exactly the files that it was stored with."""
    return (folder / _CHECKSUMS).is_file() and (folder / _CHECKSUMS).read_bytes() == _checksums(folder).encode()


def _checksums(folder: Path) -> str:
    files = sorted(
        file for file in folder.rglob("*") if file.is_file() and file.name[0] != "." and file.name != _CHECKSUMS
    )
    return "; ".join(f"{digest_of(file)} {file.relative_to(folder).as_posix()}" for file in files)
