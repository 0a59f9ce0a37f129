"""The load stage."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from meshdb.errors import InputError, MeshdbError
from meshdb.progress import progress_bar
from meshdb.readers.format import ReadOptions
from meshdb.stages.load import ledger, vocabulary
from meshdb.stages.load.articles import SnapshotLoader
from meshdb.stages.load.ledger import FileSummary
from meshdb.stages.load.plan import Job, LoadOptions, plan_jobs
from meshdb.stages.load.reading import read_articles
from meshdb.stages.load.texts import TextWriter, delete_unused_texts
from meshdb.threads import Background, usable_threads
from meshdb.warehouse import Warehouse

log = logging.getLogger(__name__)
_MEMORY_LIMIT = "1GB"  # DuckDB's share; it spills to disk beyond it


def load(warehouse: Warehouse, paths: Sequence[str | Path], options: LoadOptions) -> list[FileSummary]:
    """Load each file whole or not at all. The first bad one stops the load; those before it stay loaded."""
    jobs = plan_jobs(paths, options)
    warehouse = replace(warehouse, memory_limit=warehouse.memory_limit or _MEMORY_LIMIT)
    with Background() as creator:
        creator.start(warehouse.create)
        digests = ledger.digests_of(jobs)
    summaries: list[FileSummary] = []
    with warehouse.workspace("load") as workspace:
        with warehouse.read() as session:
            ledger.check_snapshots(session, jobs)
            seen = ledger.stored_identities(session)
        due = []
        for job, digest in zip(jobs, digests, strict=True):
            if ledger.identity(job, digest) in seen:
                summaries.append(FileSummary.of(job, "already loaded"))
            else:
                seen.add(ledger.identity(job, digest))
                due.append((job, digest))
        with _sweeping(warehouse, workspace), _Progress([job for job, _ in due]) as progress:
            try:
                _load_releases(warehouse, [item for item in due if not item[0].snapshot], progress, summaries)
                _load_articles(warehouse, [item for item in due if item[0].snapshot], workspace, progress, summaries)
            except InputError:
                if loaded := sum(summary.outcome == "loaded" for summary in summaries):
                    log.warning("%d of %d files were loaded; the same command carries on from there", loaded, len(due))
                raise
    if any(summary.outcome == "loaded" for summary in summaries):
        _warn_of_renames(warehouse)
    return sorted(summaries, key=lambda summary: (summary.snapshot or "", summary.mesh_year or 0, summary.file))


class _Progress:
    """One bar over the bytes of all the files."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._left = [job.source.path for job in jobs]
        self._bar = progress_bar("loading", sum(path.stat().st_size for path in set(self._left)), "B")
        self._finished_bytes = 0

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.close()

    def on_read(self, offset: int) -> None:
        self._bar.update(max(0, self._finished_bytes + offset - self._bar.n))

    def finish(self, job: Job) -> None:
        self._left.remove(job.source.path)
        if job.source.path not in self._left:  # a zip counts once, after its last member
            self._finished_bytes += job.source.path.stat().st_size
            self.on_read(0)


@contextmanager
def _sweeping(warehouse: Warehouse, workspace: Path) -> Iterator[None]:
    """Delete the texts that no record came to use: after a failure, or once a killed load has been resumed."""
    marker = workspace / "unfinished"
    was_killed = marker.exists()
    marker.touch()

    def sweep() -> None:
        for staged in workspace.glob("*.parquet"):
            staged.unlink()
        with warehouse.write() as session:
            delete_unused_texts(session)
        marker.unlink()

    try:
        yield
    except InputError:
        with suppress(MeshdbError):  # the marker stays, and the refusal is the news
            sweep()
        raise
    if was_killed:
        sweep()


def _load_releases(
    warehouse: Warehouse, due: Sequence[tuple[Job, str]], progress: _Progress, summaries: list[FileSummary]
) -> None:
    releases = []
    try:
        for job, digest in due:
            releases.append((job, digest, vocabulary.read_release(job, progress.on_read)))
            progress.finish(job)
    except InputError:
        summaries += vocabulary.commit_releases(warehouse, releases)
        raise
    summaries += vocabulary.commit_releases(warehouse, releases)


def _load_articles(
    warehouse: Warehouse,
    due: Sequence[tuple[Job, str]],
    workspace: Path,
    progress: _Progress,
    summaries: list[FileSummary],
) -> None:
    if not due:
        return
    jobs, digests = [job for job, _ in due], (digest for _, digest in due)
    with warehouse.read() as session:
        has_tables = any(job.format.name == "table" for job in jobs)
        options = ReadOptions(jobs[0].options.columns, vocabulary.known_names(session) if has_tables else frozenset())
    workers = warehouse.threads or usable_threads()
    with Background() as writer, closing(read_articles(jobs, options, workers, progress.on_read)) as files:
        texts = TextWriter(warehouse, writer)
        for snapshot, group in groupby(files, key=lambda file: str(file[0].snapshot)):
            loader = SnapshotLoader(warehouse, snapshot, workspace, texts)
            try:
                for job, batches in group:
                    loader.stage(job, next(digests), batches)
                    progress.finish(job)
                    if loader.is_commit_due:
                        summaries += loader.commit()
            except InputError:
                summaries += loader.commit()
                raise
            summaries += loader.commit()


def _warn_of_renames(warehouse: Warehouse) -> None:
    with warehouse.read() as session:
        vanished = session.rows("SELECT descriptor, mesh_year FROM possible_renames")
    if vanished:
        names = "; ".join(f"{name} ({year})" for name, year in vanished[:3])
        log.warning(
            "%d frequent name(s) vanish from one snapshot to the next and may be renames, such as %s. "
            "To follow them, load those years' MeSH releases (desc%d.xml) or BioASQ's Name=UI files",
            len(vanished),
            names,
            vanished[0][1],
        )
