"""meshdb demo and run"""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from meshdb.api.database import MeshDB
from meshdb.commands import loading, modelling
from meshdb.commands.output import percent_change, print_records
from meshdb.commands.shell import key_values


def demo(
    db: MeshDB,
    into: Annotated[Path, typer.Option(metavar="DIR", help="The demo's own warehouse.")] = Path("meshdb-demo"),
) -> None:
    """Run everything on a synthetic corpus, and show what was found beside what was planted.

    It needs no download, and leaves your own warehouse alone.
    """
    result = db.demo(into)
    print("Every article and descriptor here is synthetic.\n")
    print_records(result.drift.to_dicts(), "Planted drift, and what was found", {"f1_outlier": percent_change})
    print(f"Other descriptors with an alert of their own: {'; '.join(result.false_alarms) or 'none'}\n")
    print_records(result.weak_labels.to_dicts(), "Planted new descriptors, and the older articles labelled with them")
    print(f"Report: {result.report}")
    print(f"Try: meshdb -w {shlex.quote(str(into))} explain {shlex.quote(result.drift['descriptor'][0])}")


def run(
    db: MeshDB,
    files: loading.Files,
    mesh_year: loading.MeshYear = None,
    years: loading.Years = None,
    snapshot: loading.Snapshot = None,
    encoding: loading.Encoding = None,
    column: loading.Columns = None,
    classifier: Annotated[
        str | None, typer.Option(metavar="bert|linear", help="Default: bert with a GPU or --encoder, else linear.")
    ] = None,
    encoder: modelling.Encoder = None,
    year: modelling.TrainingYear = None,
    epochs: modelling.Epochs = None,
    name: modelling.Name = None,
    sample: modelling.TrainingSample = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The report. Default: report.html in the warehouse.")
    ] = None,
) -> None:
    """Load, train, predict, find drift and write the report, skipping what is current."""
    db.run(
        files,
        mesh_year=mesh_year,
        years=years,
        snapshot=snapshot,
        encoding=encoding,
        columns=key_values(column, "year=Published"),
        classifier=classifier,
        encoder=encoder,
        year=year,
        epochs=epochs,
        name=name,
        sample=sample,
        output=output,
        on_step=_print_step,
    )


def _print_step(step: str, result: Any) -> None:
    from meshdb.commands.alerts import print_alerts
    from meshdb.commands.published import print_cooccurrence, print_f1

    match step:
        case "load":
            loading.print_load_summary(result)
        case "cooccurrence":
            print_cooccurrence(result)
        case "predict":
            modelling.print_scores(result)
        case "drift":
            print_f1(result)
            print_alerts(result)
        case "report":
            print(f"Report: {result}")
    sys.stdout.flush()  # the next step may take hours
