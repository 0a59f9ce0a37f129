"""What every command shares: the warehouse options, logging to stderr, and one handler for expected failures."""

import inspect
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import meshdb
from meshdb.errors import InputError, MeshdbError

WarehouseFolder = Annotated[
    Path | None,
    typer.Option(
        "--warehouse", "-w", metavar="DIR", help="The warehouse folder. Default: $MESHDB_WAREHOUSE, else ./warehouse."
    ),
]
MemoryLimit = Annotated[
    str | None, typer.Option(metavar="SIZE", help="Memory for DuckDB, such as 2GB; beyond it, it spills to disk.")
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="Cores to use. Default: all.")]


@dataclass(frozen=True)
class CommonOptions:
    warehouse: WarehouseFolder = None
    memory_limit: MemoryLimit = None
    threads: Threads = None


def add_command(app: typer.Typer, command: Callable[..., None], name: str | None = None) -> None:
    """Register a function whose first parameter is the open warehouse, and whose others are its options."""

    def run(context: typer.Context, **options: Any) -> None:
        # A common option may stand before the command's name or after it.
        before = vars(context.find_root().obj)
        common = {key: before[key] if (after := options.pop(key)) is None else after for key in before}
        with reported_failures():
            command(meshdb.open(common.pop("warehouse"), **common), **options)

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.signature(run).parameters["context"],
        *list(inspect.signature(command).parameters.values())[1:],
        *inspect.signature(CommonOptions).parameters.values(),
    ]
    run.__signature__ = inspect.Signature([each.replace(kind=keyword) for each in parameters])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name or command.__name__, help=inspect.getdoc(command))(run)


@contextmanager
def reported_failures() -> Iterator[None]:
    """Log to stderr, and turn an expected failure into a line and exit status 1. Bugs keep their traceback."""
    logger, handler = logging.getLogger("meshdb"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(141) from None
    except (MeshdbError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        print("interrupted; the same command carries on from what is finished", file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        logger.removeHandler(handler)


def key_values(pairs: list[str] | None, example: str) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"{pair!r} has no value; write it like {example}")
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs or [])}
