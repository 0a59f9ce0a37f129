"""Which files the warehouse has, and what each load of one did."""

from collections.abc import Sequence
from dataclasses import dataclass

from meshdb.errors import InputError
from meshdb.files import digest_of
from meshdb.progress import progress_bar
from meshdb.stages.load.plan import Job
from meshdb.warehouse import Session


@dataclass(frozen=True)
class FileSummary:
    file: str
    format: str
    snapshot: str | None
    mesh_year: int | None
    outcome: str = "loaded"
    records: int | None = None
    articles: int | None = None
    without_year: int | None = None
    without_headings: int | None = None
    duplicates: int | None = None
    deleted: int | None = None
    outside_years: int | None = None

    @classmethod
    def of(cls, job: Job, outcome: str = "loaded", **counts: int) -> "FileSummary":
        return cls(job.name, job.format.name, job.snapshot, job.mesh_year, outcome, **counts)


def digests_of(jobs: Sequence[Job]) -> list[str]:
    paths = {job.source.path for job in jobs}
    with progress_bar("checking files", sum(path.stat().st_size for path in paths), "B") as bar:
        on_disk = {path: digest_of(path, bar.update) for path in paths}
    return ["/".join(filter(None, [on_disk[job.source.path], job.source.member])) for job in jobs]


def identity(job: Job, digest: str) -> tuple[object, ...]:
    return digest, job.shaping_options, job.snapshot, job.mesh_year


def stored_identities(session: Session) -> set[tuple[object, ...]]:
    return set(session.rows("SELECT digest, options, snapshot, mesh_year FROM files"))


def check_snapshots(session: Session, jobs: Sequence[Job]) -> None:
    """Refuse to mix MeSH years in one snapshot."""
    years = dict(session.rows("SELECT snapshot, mesh_year FROM stored_snapshots WHERE mesh_year IS NOT NULL"))
    for job in jobs:
        if job.snapshot and job.mesh_year and years.setdefault(job.snapshot, job.mesh_year) != job.mesh_year:
            raise InputError(
                f"{job.source} is of MeSH {job.mesh_year}, and snapshot {job.snapshot} of MeSH {years[job.snapshot]}; "
                "give it another --snapshot"
            )


def next_file_id(session: Session) -> int:
    return int(session.value("SELECT coalesce(max(file_id), 0) + 1 FROM stored_files"))


def register_file(session: Session, job: Job, file_id: int, digest: str, records: int) -> int | None:
    """Note the file, and its snapshot if that is new. Returns the snapshot's id."""
    session.run(
        "register_file",
        file_id=file_id,
        file=job.name,
        format=job.format.name,
        digest=digest,
        options=job.shaping_options,
        snapshot=job.snapshot,
        kind=job.kind,
        mesh_year=job.mesh_year,
        file_number=job.file_number,
        records=records,
    )
    snapshot_id: int | None = session.value("SELECT snapshot_id FROM stored_files WHERE file_id = ?", [file_id])
    return snapshot_id
