"""meshdb export, report and chart"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.output import print_records


def export(
    db: MeshDB,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write. Its last export is replaced.")],
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Views to export. Default: all the results.")
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="SQL", help="Export this query's rows, as `query`.")] = None,
    format: Annotated[Literal["parquet", "csv"], typer.Option(help="csv is for spreadsheets.")] = "parquet",
    text: Annotated[
        bool, typer.Option("--text", help="Include abstracts and evidence sentences, which may be under copyright.")
    ] = False,
    allow_stale: Annotated[
        bool, typer.Option("--allow-stale", help="Export a stale model's scores, marked as stale.")
    ] = False,
) -> None:
    """Write the results as Parquet or CSV, with a manifest and a README."""
    written = db.export(folder, *names or [], query=query, format=format, text=text, allow_stale=allow_stale)
    print_records(written.to_dicts())
    print(f"wrote {folder}; its README.md says how to open the files")


def report(
    db: MeshDB,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path("report.html"),
) -> None:
    """Write the findings as one HTML file that works offline."""
    print(f"wrote {db.report(output)}")


def chart(
    db: MeshDB,
    name: Annotated[
        str, typer.Argument(help="distribution, alerts, f1-trend or backtest; of a descriptor: usage, f1 or neighbors.")
    ],
    descriptor: Annotated[str | None, typer.Argument(help="A name, former name, entry term or UI.")] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file. Default: NAME.png.")
    ] = None,
) -> None:
    """Save one of the report's charts, for a paper."""
    output = output or Path(f"{name}.png")
    db.chart(name, descriptor, output=output)
    print(f"wrote {output}")
