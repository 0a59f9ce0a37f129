"""What each file is and where it goes, settled for all of them before anything is written."""

import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from meshdb.errors import InputError
from meshdb.readers.discovery import UnknownFormat, find_sources, recognise
from meshdb.readers.format import Format
from meshdb.readers.naming import file_number_of, mesh_year_of
from meshdb.readers.source import Source
from meshdb.years import Years

log = logging.getLogger(__name__)
_MESH_YEARS = range(1960, 2100)
_DUMP_SERIES = {"bioasq": "bioasq", "pubmed-xml": "pubmed"}


@dataclass(frozen=True)
class LoadOptions:
    mesh_year: int | None = None
    years: Years | None = None
    snapshot: str | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    """One file to load."""

    source: Source
    format: Format
    mesh_year: int | None
    options: LoadOptions

    @property
    def name(self) -> str:
        outer, *inner = self.source.file_names
        is_namesake = not inner or inner[0].partition(".")[0] == outer.partition(".")[0]
        return outer if is_namesake else f"{outer}/{inner[0]}"

    @property
    def file_number(self) -> int | None:
        return file_number_of(self.source) if self.format.name == "pubmed-xml" else None

    @property
    def kind(self) -> str:
        return "dump" if self.format.name == "bioasq" or self.file_number is not None else "collection"

    @property
    def snapshot(self) -> str | None:
        if self.format.holds != "articles":
            return None
        series = _DUMP_SERIES[self.format.name] if self.kind == "dump" else "collection"
        return self.options.snapshot or (f"{series}-{self.mesh_year}" if self.mesh_year else series)

    @property
    def shaping_options(self) -> str:
        """The options that change what the file adds, as JSON."""
        options = {
            "columns": dict(self.options.columns) if self.format.name == "table" else None,
            "encoding": self.options.encoding,
            "file_number": self.file_number,
            "years": str(self.options.years) if self.options.years and self.snapshot else None,
        }
        return json.dumps({name: value for name, value in options.items() if value}, sort_keys=True)


def plan_jobs(paths: Sequence[str | Path], options: LoadOptions) -> list[Job]:
    """Vocabularies first, since tables may need their names; then articles, a snapshot at a time."""
    if options.snapshot is not None and not options.snapshot.strip():
        raise InputError("--snapshot is empty; give a name")
    found = [item for path in paths for item in _recognised(*_split_year(path), options.encoding)]
    if not found:
        raise InputError("no file to load; name BioASQ dumps, PubMed files, tables or MeSH releases")
    named_years = {mesh_year_of(source, format) for source, format, typed in found if typed is None}
    if options.mesh_year is not None and len(named_years) > 1 and None not in named_years:
        raise InputError("the files' names give different MeSH years; leave out --mesh-year, or write FILE=YEAR")
    # Beside files whose names tell no year, --mesh-year is for those alone.
    overriding = options.mesh_year if len(named_years) == 1 else None
    jobs = []
    for source, format, typed in found:
        candidates = (typed, overriding, mesh_year_of(source, format), options.mesh_year)
        job = Job(source, format, next((year for year in candidates if year is not None), None), options)
        if job.mesh_year is None and (job.snapshot is None or job.kind == "dump"):
            raise source.refusal(f"its name tells no MeSH year; give it as {source.path}=2014, or with --mesh-year")
        if job.mesh_year is not None and job.mesh_year not in _MESH_YEARS:
            raise source.refusal(f"{job.mesh_year} is not a MeSH year; give four digits, such as 2014")
        jobs.append(job)
    return sorted(jobs, key=lambda job: (job.snapshot or "", job.mesh_year or 0, job.file_number or 0))


def _split_year(given: str | Path) -> tuple[Path, int | None]:
    found = re.fullmatch(r"(.+)=(\d+)", str(given))
    if found and not Path(given).exists():
        return Path(found[1]).expanduser(), int(found[2])
    return Path(given).expanduser(), None


def _recognised(path: Path, year: int | None, encoding: str | None) -> Iterator[tuple[Source, Format, int | None]]:
    sources, passed_over = find_sources(path, encoding), []
    for source in sources:
        try:
            yield source, recognise(source), year
        except UnknownFormat as error:
            passed_over.append(error)
    if len(passed_over) == len(sources):
        raise passed_over[0]
    for error_passed in passed_over[:5]:
        log.info("passed over %s", error_passed)
    if len(passed_over) > 5:
        log.info("passed over %d more files in %s", len(passed_over) - 5, path)
