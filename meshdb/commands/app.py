"""The typer application, with its commands in the order that --help lists them."""

from typing import Annotated

import typer

from meshdb.commands import checking, drifting, embedding, loading, modelling, publishing, querying, running, weak
from meshdb.commands.shell import CommonOptions, MemoryLimit, Threads, WarehouseFolder, add_command

app = typer.Typer(
    help="MEDLINE and MeSH in a DuckDB warehouse: find descriptors that drift, and label articles for new ones.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"meshdb {version('meshdb-toolkit')}")
        raise typer.Exit


@app.callback()
def _common_options(
    context: typer.Context,
    warehouse: WarehouseFolder = None,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    context.obj = CommonOptions(warehouse, memory_limit, threads)


for command in (
    running.demo,
    running.run,
    loading.load,
    loading.status,
    loading.config,
    modelling.train,
    modelling.predict,
    drifting.drift,
    drifting.explain,
    checking.check,
    embedding.embed,
    embedding.search,
    querying.sql,
    publishing.export,
    publishing.report,
    publishing.chart,
    loading.drop,
    loading.verify,
):
    add_command(app, command)

weak_app = typer.Typer(help="Weak labels for new descriptors, and how far to trust them.", no_args_is_help=True)
for command in (weak.label, weak.evaluate, weak.backtest):
    add_command(weak_app, command)
app.add_typer(weak_app, name="weak")
