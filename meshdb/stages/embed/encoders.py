"""Naming, choosing and loading sentence encoders."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.errors import InputError
from meshdb.models.options import DEFAULT_EMBEDDING_ENCODER
from meshdb.warehouse import Session

if TYPE_CHECKING:
    from meshdb.models.embedder import Embedder


def encoder_name(given: str | Path | None) -> str:
    """A folder by its absolute path, so that it is found again from another directory."""
    if given is None:
        return DEFAULT_EMBEDDING_ENCODER
    if not str(given).strip():
        raise InputError("the encoder is empty; give the name of a Hugging Face model, or a folder")
    folder = Path(given).expanduser()
    return str(folder.resolve()) if folder.is_dir() else str(given)


def latest_encoder(session: Session) -> str | None:
    """The one that the warehouse last embedded with."""
    name: str | None = session.value("SELECT arg_max(encoder, used) FROM stored_indexes")
    return name


def load_embedder(name: str) -> Embedder:
    """Kept between calls, unless a folder's files have changed."""
    files = sorted(Path(name).rglob("*")) if Path(name).is_dir() else []
    return _embedder(name, tuple(file.stat().st_mtime_ns for file in files if file.is_file()))


@lru_cache(2)
def _embedder(name: str, modified: tuple[int, ...]) -> Embedder:
    from meshdb.models.embedder import Embedder

    return Embedder(name)
