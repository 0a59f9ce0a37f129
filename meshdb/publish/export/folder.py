"""Replacing one export by another in a folder that may hold other people's files too."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from meshdb.errors import InputError

MANIFEST = "manifest.json"
WRITER = "meshdb"
_WORK = ".meshdb-export"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(folder: Path) -> dict[str, str]:
    """What the folder's manifest lists; nothing if meshdb did not write it."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return dict(manifest["sha256"]) if manifest["written_by"] == WRITER else {}
    except (FileNotFoundError, IsADirectoryError, ValueError, KeyError, TypeError):
        return {}


def _own_files(folder: Path) -> set[str]:
    """The last export's files that are still as it wrote them. One that has been edited is the user's."""
    listed = _checksums(folder)
    return {
        name
        for name, digest in listed.items()
        if (path := folder / name).resolve() == path
        and path.is_relative_to(folder)
        and path.is_file()
        and checksum(path) == digest
    } | ({MANIFEST} if listed else set())


def refuse_to_overwrite(folder: Path, names: Iterable[str], own: Iterable[str] | None = None) -> None:
    """Without `own`, the manifest is taken at its word: a quick look before the long work."""
    if own is None:
        own = [*listed, MANIFEST] if (listed := _checksums(folder)) else []
    for name in sorted(set(names) - set(own)):
        path = folder / name
        blocked = path.parent.is_symlink() or path.parent.is_file()
        if blocked or path.is_symlink() or path.exists():
            raise InputError(
                f"{path.parent if blocked else path} is in the way, and is not as meshdb wrote it; "
                "move it, or export to another folder"
            )


def _move(name: str | Path, source: Path, target: Path) -> None:
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    (source / name).replace(target / name)
    if (parent := (source / name).parent) != source:
        with suppress(OSError):  # not empty yet
            parent.rmdir()


def _swap(folder: Path, new: Path, old: Path) -> None:
    """The old manifest goes first and the new one comes last, so that none ever describes a mixture."""
    own, incoming = _own_files(folder), [*_checksums(new), MANIFEST]
    refuse_to_overwrite(folder, incoming, own)
    old.mkdir()
    for name in sorted(own, key=lambda name: name != MANIFEST):
        _move(name, folder, old)
    for name in incoming:
        _move(name, new, folder)


def _clear(folder: Path, new: Path, old: Path) -> None:
    """Undo a swap that did not finish, and remove the work files."""
    if old.exists() and (new / MANIFEST).exists():
        for name in _checksums(new):
            if not (new / name).exists() and (folder / name).exists():
                _move(name, folder, new)
        for path in sorted((path for path in old.rglob("*") if path.is_file()), key=lambda path: path.name == MANIFEST):
            _move(path.relative_to(old), old, folder)
    for work in (old, new):
        shutil.rmtree(work, ignore_errors=True)


@contextmanager
def replacing_export(folder: Path) -> Iterator[Path]:
    """An empty folder to write in. If the block succeeds, the files in its manifest take the last export's place."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; an export is a folder")
    existed, work = folder.exists(), folder / _WORK
    new, old = work / "new", work / "old"
    work.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(work / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another export is writing to {folder}; wait for it, or choose another folder") from None
    try:
        with lock:
            _clear(folder, new, old)
            try:
                new.mkdir()
                yield new
                _swap(folder, new, old)
            finally:
                _clear(folder, new, old)
    finally:
        with suppress(OSError):
            (work / "lock").unlink(missing_ok=True)
            work.rmdir()
            if not existed:
                folder.rmdir()  # only if nothing was exported
