"""A warehouse folder. It is opened for one query or transaction at a time, so that nobody holds the file."""

import logging
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import duckdb

from meshdb.errors import InputError, WarehouseError
from meshdb.files import replacing
from meshdb.warehouse.scripts import views_digest
from meshdb.warehouse.session import Session, interruptible, literal, translated_errors
from meshdb.warehouse.upgrade import FORMAT_VERSION, NOT_OURS, stored_format, upgrade, upgrade_in_memory

log = logging.getLogger(__name__)

DEFAULT_MEMORY_LIMIT = "3GB"
# A row group of abstracts is held in memory whole while it is written, so it is a quarter of DuckDB's usual.
ROW_GROUP_ROWS = 30_720
_HELD = re.compile(r"Could not set lock|Unique file handle conflict|already open|used by another process")
_HOLDER = re.compile(r"(?:held|open) in\s+(.+?\(PID \d+\))")
_QUIET_WAIT_SECONDS = 2.0


@dataclass(frozen=True)
class Warehouse:
    folder: Path
    memory_limit: str | None = None
    threads: int | None = None
    abandoned: Event = field(default_factory=Event, compare=False)  # ends a wait on a thread that Ctrl-C does not reach

    @property
    def database(self) -> Path:
        return self.folder / "mesh.duckdb"

    @property
    def models_folder(self) -> Path:
        return self.folder / "models"

    @property
    def is_writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and os.access(self.database, os.W_OK)

    def create(self) -> None:
        """Make an empty warehouse, unless there is one."""
        if self.database.exists():
            return
        with self.exclusively("create"):
            if not self.database.exists():
                for leftover in self.folder.glob(f".{self.database.name}.*"):
                    leftover.unlink()
                with replacing(self.database) as new, self._connected(new, write=True) as session:
                    session.execute("BEGIN")
                    upgrade(session, 0)
                    session.execute("COMMIT; CHECKPOINT")

    @contextmanager
    def read(self, *, needs_views: bool = True) -> Iterator[Session]:
        """A read-only session. Without a warehouse, an empty one in memory stands in, and nothing is created."""
        if not self.database.exists():
            with self._connected(None, write=False) as session:
                if needs_views:  # installing them takes most of a second
                    upgrade(session, 0)
                session.execute("BEGIN READ ONLY")
                yield session
            return
        with self._connected(self.database, write=False) as session:
            version, digest = stored_format(session)
            is_current = (version, digest) == (FORMAT_VERSION, views_digest())
            if is_current or not self.is_writable:
                if not is_current:
                    upgrade_in_memory(session, version)
                yield session
                return
        with self.write():
            pass
        with self._connected(self.database, write=False) as session:
            yield session

    @contextmanager
    def write(self, *, transaction: bool = True) -> Iterator[Session]:
        """A session whose changes are committed together if the block succeeds. Do not nest it in another."""
        self.create()
        if not self.is_writable:
            raise WarehouseError(f"{self.folder} is read-only; copy it to change it")
        with self._connected(self.database, write=True) as session:
            # No other connection is open now, so any spilled data belongs to one that was killed.
            for leftover in self.folder.glob(".spill-*"):
                shutil.rmtree(leftover, ignore_errors=True)
            version, digest = stored_format(session)
            if (version, digest) != (FORMAT_VERSION, views_digest()):
                session.execute("BEGIN")
                upgrade(session, version)
                session.execute("COMMIT")
            if transaction:
                session.execute("BEGIN")
            yield session
            if transaction:
                session.execute("COMMIT")

    @contextmanager
    def exclusively(self, job: str) -> Iterator[None]:
        """Keep other processes from the same job, without keeping anyone from the database."""
        from filelock import FileLock, Timeout

        locks = self.folder / ".locks"
        try:
            locks.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WarehouseError(f"cannot write to {self.folder} ({error.strerror}); see --warehouse") from error
        lock = FileLock(locks / job)
        try:
            lock.acquire(timeout=_QUIET_WAIT_SECONDS)
        except Timeout:
            log.warning("waiting for another meshdb process (%s)", job)
            while not lock.is_locked:
                self._pause()
                with suppress(Timeout):
                    lock.acquire(blocking=False)
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def workspace(self, job: str) -> Iterator[Path]:
        """A job's own folder for checkpoints. It outlives a failure, so that the next run can carry on from it."""
        with self.exclusively(job):
            folder = self.folder / "work" / job
            folder.mkdir(parents=True, exist_ok=True)
            yield folder
            shutil.rmtree(folder, ignore_errors=True)

    def discard_workspace(self, job: str) -> None:
        """Remove the checkpoints of a job whose result is stored, or no longer wanted."""
        if (self.folder / "work" / job).exists():
            with self.workspace(job):
                pass

    def _pause(self) -> None:
        if self.abandoned.is_set():
            raise WarehouseError(f"stopped waiting for {self.database}")
        time.sleep(0.02)

    @contextmanager
    def _connected(self, file: Path | None, *, write: bool) -> Iterator[Session]:
        scratch = self.folder if file and os.access(self.folder, os.W_OK) else Path(tempfile.gettempdir())
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": self.memory_limit or DEFAULT_MEMORY_LIMIT,
            "temp_directory": str(scratch / f".spill-{uuid.uuid4().hex}"),
            "python_enable_replacements": False,
            # A view in someone else's warehouse must not fetch an extension, or reach the network through one.
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
        }
        try:
            connection = duckdb.connect(config=config | ({"threads": self.threads} if self.threads else {}))
        except duckdb.Error as error:
            raise InputError(f"cannot use that --memory-limit or --threads: {error}") from error
        with translated_errors(), connection, interruptible(connection):
            session = Session(connection)
            session.execute("SET enable_progress_bar = false")
            if file:
                self._attach(connection, file, write)
            yield session

    def _attach(self, connection: duckdb.DuckDBPyConnection, file: Path, write: bool) -> None:
        # Files in DuckDB's newest storage version would not open in 1.2.
        options = f"STORAGE_VERSION 'v1.2.0', ROW_GROUP_SIZE {ROW_GROUP_ROWS}" if write else "READ_ONLY"
        statement = f"ATTACH {literal(str(file.absolute()))} AS mesh (TYPE duckdb, {options}); USE mesh"
        announce_at: float | None = time.monotonic() + _QUIET_WAIT_SECONDS
        with ExitStack() as stack:
            # Whoever waits holds the turn, and a writer needs it to come back, so a busy writer starves nobody.
            has_turn = False
            if write:
                stack.enter_context(self.exclusively("turn"))
                has_turn = True
            while True:
                try:
                    connection.execute(statement)
                    return
                except duckdb.Error as error:
                    if "cannot be lowered" in str(error):  # meshdb writes no newer storage version
                        raise WarehouseError(NOT_OURS) from error
                    if not _HELD.search(str(error)):
                        raise WarehouseError(f"cannot open {file}: {error}") from error
                    if announce_at and time.monotonic() > announce_at:
                        holder = _HOLDER.search(str(error))
                        log.warning("waiting for %s to close %s", holder[1] if holder else "a connection", file)
                        announce_at = None
                if not has_turn and self.is_writable:
                    stack.enter_context(self.exclusively("turn"))
                    has_turn = True
                self._pause()
