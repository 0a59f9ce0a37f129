"""meshdb load, status, config, drop and verify"""

from typing import TYPE_CHECKING, Annotated

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.output import plain, print_records
from meshdb.commands.shell import key_values
from meshdb.errors import InputError
from meshdb.stages.settings import SETTINGS

if TYPE_CHECKING:
    import polars as pl

Files = Annotated[
    list[str], typer.Argument(metavar="FILE...", help="Files or folders. FILE=YEAR gives one its MeSH year.")
]
MeshYear = Annotated[int | None, typer.Option(metavar="YEAR", help="The MeSH year, where the files' names tell none.")]
Years = Annotated[str | None, typer.Option(metavar="A-B", help="Load only these publication years.")]
Snapshot = Annotated[str | None, typer.Option(metavar="NAME", help="The snapshot to load the articles into.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text encoding. Default: told by content.")]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="FIELD=NAME", help="A table's column for a field; repeatable.")
]

_MOST_FILES_LISTED = 30


def load(
    db: MeshDB,
    files: Files,
    mesh_year: MeshYear = None,
    years: Years = None,
    snapshot: Snapshot = None,
    encoding: Encoding = None,
    column: Columns = None,
) -> None:
    """Load BioASQ dumps, PubMed files, tables and MeSH releases.

    Formats are recognised by content. Each file is loaded whole or not at all, and loading it again changes nothing.
    """
    columns = key_values(column, "year=Published")
    print_load_summary(
        db.load(files, mesh_year=mesh_year, years=years, snapshot=snapshot, encoding=encoding, columns=columns)
    )


def print_load_summary(summary: "pl.DataFrame") -> None:
    import polars as pl

    releases = summary.filter(pl.col("snapshot").is_null()).select("file", "format", "mesh_year", "outcome", "records")
    print_records(releases.to_dicts())
    articles = summary.filter(pl.col("snapshot").is_not_null()).drop("mesh_year", "format", "records")
    if len(articles) > _MOST_FILES_LISTED:
        articles = articles.group_by("snapshot", "outcome", maintain_order=True).agg(
            pl.len().alias("files"), pl.exclude("file").sum()
        )
    rare = [name for name in ("without_headings", "deleted", "outside_years") if not articles[name].sum()]
    print_records(articles.drop(rare).to_dicts())


def status(db: MeshDB) -> None:
    """Show what is loaded, what is computed, what is stale, and what to run next."""
    found = db.status()
    print(f"Warehouse: {db.warehouse.folder}\n")
    print_records(found.snapshots, "Snapshots")
    if found.releases:
        listed = (f"{each['release']}{' (excerpt)' if each['is_excerpt'] else ''}" for each in found.releases)
        print(f"MeSH releases: {', '.join(listed)}\n")
    print_records(found.study_years, "Study years")
    print_records([{key: each[key] for key in ("subject", "stage", "state")} for each in found.results], "Results")
    print("Next" if found.next_steps else "Everything is current.")
    for step in found.next_steps:
        print(f"  {plain(step)}")


def config(
    db: MeshDB,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", help="Settings to change. KEY= resets one.")
    ] = None,
) -> None:
    """Show or change the study's settings. The views follow them at once."""
    settings = db.config(**key_values(changes, "keep_top=200"))
    print_records(
        [
            {"setting": key, "value": str(value) if value is not None else None, "meaning": SETTINGS[key].meaning}
            for key, value in settings.items()
        ]
    )


def drop(
    db: MeshDB,
    words: Annotated[
        list[str], typer.Argument(metavar="[KIND] NAME", help="KIND is snapshot, model, release or index.")
    ],
) -> None:
    """Remove a snapshot, a model, a MeSH release or an index."""
    if len(words) > 2:
        raise InputError("drop one thing at a time, as in: meshdb drop model linear")
    kind = db.drop(words[-1], kind=words[0] if len(words) == 2 else None)
    print(f"dropped {kind} {plain(words[-1])}")


def verify(
    db: MeshDB,
    mend: Annotated[
        bool, typer.Option("--mend", help="First rebuild what is derived, and delete interrupted jobs' checkpoints.")
    ] = False,
) -> None:
    """Check that the tables, models and indexes agree, and say how to mend what does not."""
    faults = db.verify(mend=mend)
    for problem, remedy in faults.iter_rows():
        print(f"{plain(problem)}\n  to mend: {plain(remedy)}")
    if len(faults):
        raise typer.Exit(1)
    print("The warehouse is sound.")
