"""Naming and choosing sentence encoders."""

from pathlib import Path

from meshdb.errors import InputError
from meshdb.models.options import DEFAULT_EMBEDDING_ENCODER
from meshdb.warehouse import Session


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
