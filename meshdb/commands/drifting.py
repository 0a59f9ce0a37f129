"""meshdb drift and explain"""

from enum import StrEnum
from typing import Annotated

import typer

from meshdb.api.database import MeshDB


class Half(StrEnum):
    ALERTS = "alerts"
    PUBLISHED = "published"


def drift(
    db: MeshDB,
    year_from: Annotated[
        int | None, typer.Option("--from", metavar="Y", help="With --to: compare just these two years.")
    ] = None,
    year_to: Annotated[int | None, typer.Option("--to", metavar="Y", help="The later of the two years.")] = None,
    indexing_method: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Compare only Manual, Automated or Curated articles, like with like."),
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Alerts to print for each signal.")] = 10,
    only: Annotated[Half | None, typer.Option(help="Print only the alerts, or only the paper's tables.")] = None,
) -> None:
    """Find the descriptors that drifted and why, then print the published study's tables."""
    from meshdb.commands.alerts import print_alerts
    from meshdb.commands.published import print_published_tables

    report = db.drift(year_from, year_to, indexing_method=indexing_method)
    if only != Half.PUBLISHED:
        print_alerts(report, top)
    if only != Half.ALERTS:
        print_published_tables(report)


def explain(
    db: MeshDB,
    descriptor: Annotated[str, typer.Argument(metavar="DESCRIPTOR", help="A name, former name, entry term or UI.")],
    year: Annotated[
        int | None, typer.Option(metavar="Y", help="Look at the change that ends in this year. Default: the largest.")
    ] = None,
) -> None:
    """Show one descriptor's history and the likely cause of its drift."""
    from meshdb.commands.explanation import print_explanation

    print_explanation(db.explain(descriptor, year=year))
