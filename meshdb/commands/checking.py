"""meshdb check"""

from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from meshdb.api.database import MeshDB
from meshdb.commands.output import PRINTERS, plain

FINDINGS_STATUS = 3  # 1 is a failure, and 2 a mistyped option


def check(
    db: MeshDB,
    file: Annotated[Path, typer.Argument(help="A saved PubMed or Ovid search, or a list of descriptors.")],
    since: Annotated[int | None, typer.Option(metavar="YEAR", help="Report only this year and later ones.")] = None,
    format: Annotated[Literal["text", "csv", "json"], typer.Option(help="How to print the findings.")] = "text",
    encoding: Annotated[str | None, typer.Option(help="The file's encoding, if it is not recognised.")] = None,
) -> None:
    """Say which MeSH terms of a search were renamed, split, introduced late or drifted. Exits 3 on findings."""
    checked = db.check(file, since=since, encoding=encoding)
    affected = checked.drop_nulls("finding")["term"].n_unique()
    if format == "text":
        _print_findings(checked.to_dicts())
        print(f"\n{affected} of {checked['term'].n_unique()} terms have findings")
    else:
        PRINTERS[format](checked.columns, checked.iter_rows())
    if affected:
        raise typer.Exit(FINDINGS_STATUS)


def _print_findings(rows: list[dict[str, Any]]) -> None:
    for (term, descriptor, ui), own in groupby(rows, lambda row: (row["term"], row["descriptor"], row["ui"])):
        known_as = [name for name in (descriptor, ui) if name and name.lower() != term.lower()]
        print(plain(f"{term} ({', '.join(known_as)})" if known_as else term))
        for row in own:
            line = f"{row['year'] or '':<4}  {row['finding']}: {row['detail']}" if row["finding"] else "no findings"
            print(f"  {plain(line)}")
