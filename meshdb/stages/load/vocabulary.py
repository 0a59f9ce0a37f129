"""Loading MeSH releases."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa

from meshdb.readers.format import ReadOptions
from meshdb.stages.load import ledger
from meshdb.stages.load.ledger import FileSummary
from meshdb.stages.load.plan import Job
from meshdb.stages.refresh import refresh
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql
from meshdb.weak.hosts import host_mentions

_TABLES = {"descriptors": "release_descriptors", "supplements": "release_supplements"}
_MENTIONS = pa.schema(dict.fromkeys(["ui", "field", "line", "host", "kind"], pa.string()) | {"was_in_mesh": pa.bool_()})
ReadRelease = tuple[Job, str, pa.Table]  # with the file's digest and its records


def read_release(job: Job, on_read: Callable[[int], None]) -> pa.Table:
    batches = [batch for batch in job.format.read(replace(job.source, on_read=on_read), ReadOptions()) if len(batch)]
    if not batches:
        raise job.source.refusal("holds no MeSH records; download it again")
    return pa.Table.from_batches(batches)


def commit_releases(warehouse: Warehouse, releases: Sequence[ReadRelease]) -> list[FileSummary]:
    if not releases:
        return []
    with warehouse.write() as session:
        for job, digest, records in releases:
            file_id = ledger.next_file_id(session)
            ledger.register_file(session, job, file_id, digest, len(records))
            session.register("incoming", records)
            session.execute(
                f"INSERT INTO {_TABLES[job.format.holds]} BY NAME SELECT ? AS release, ? AS file_id, * FROM incoming",
                [job.mesh_year, file_id],
            )
            session.run("keep_richest_records", release=job.mesh_year)
        refresh_vocabulary(session)
    return [FileSummary.of(job, records=len(records)) for job, _, records in releases]


def known_names(session: Session) -> frozenset[str]:
    return frozenset(session.column("SELECT DISTINCT name FROM release_descriptors"))


def refresh_vocabulary(session: Session) -> None:
    """Parse every note again: which commas part two hosts depends on all the names that are known."""
    names = {name.lower() for name in known_names(session)}
    mentions = [
        (ui, found.field, found.line, found.host, found.kind, found.was_supplement)
        for ui, *notes in session.rows(stage_sql("newest_notes"))
        for found in host_mentions(notes[0], notes[1], notes[2], lambda text: text.lower() in names)
    ]
    rows = [dict(zip(_MENTIONS.names, mention, strict=True)) for mention in dict.fromkeys(mentions)]
    session.register("parsed_mentions", pa.Table.from_pylist(rows, _MENTIONS))
    session.execute("DELETE FROM host_mentions; INSERT INTO host_mentions FROM parsed_mentions")
    refresh(session)
