"""The SQL files that ship with meshdb."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import xxhash

_ROOT = Path(str(import_module("meshdb.sql").__file__)).parent
_COMMENT = re.compile(r"--.*")
_READS = re.compile(r"\b(?:FROM|JOIN)\s+(\w+(?:, \w+)*)")
_STEPS = re.compile(r"(\w+) AS (?:NOT )?(?:MATERIALIZED )?\(")
_COLUMN_NOTE = re.compile(r"^-- (\w+): (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class View:
    """A file under sql/views. Its first line states the grain, and `-- column: meaning` lines explain columns."""

    name: str
    sql: str
    is_public: bool

    @property
    def grain(self) -> str:
        return self.sql.partition("\n")[0].removeprefix("-- ")

    @property
    def is_macro(self) -> bool:
        return "CREATE MACRO" in self.sql

    @property
    def meanings(self) -> dict[str, str]:
        return _common_meanings() | dict(_COLUMN_NOTE.findall(self.sql))

    @property
    def reads(self) -> set[str]:
        sql = _COMMENT.sub("", self.sql)
        return {name for names in _READS.findall(sql) for name in names.split(", ")} - {self.name, *_STEPS.findall(sql)}


@cache
def _common_meanings() -> dict[str, str]:
    return tomllib.loads((_ROOT / "columns.toml").read_text("utf-8"))


@cache
def views() -> dict[str, View]:
    files = sorted((_ROOT / "views").rglob("*.sql"))
    return {file.stem: View(file.stem, file.read_text("utf-8"), file.parent.name != "internal") for file in files}


def views_in_dependency_order() -> list[View]:
    graph = {view.name: sorted(view.reads & views().keys()) for view in views().values()}
    return [views()[name] for name in TopologicalSorter(graph).static_order()]


def sources_of(name: str) -> set[str]:
    """A view's name, and those of the views and tables that it reads, however indirectly."""
    return {name}.union(*map(sources_of, views()[name].reads)) if name in views() else {name}


@cache
def views_digest() -> str:
    text = "".join(view.sql for view in views().values()) + (_ROOT / "columns.toml").read_text("utf-8")
    return xxhash.xxh3_64_hexdigest(text.encode())


def migrations() -> list[tuple[int, str]]:
    """Each format version, with the script that leads to it from the one before."""
    return [(int(file.name[:3]), file.read_text("utf-8")) for file in sorted((_ROOT / "schema").glob("*.sql"))]


@cache
def stage_sql(name: str) -> str:
    return (_ROOT / "stages" / f"{name}.sql").read_text("utf-8")


def checks() -> list[str]:
    """Queries for (subject, count) of a broken invariant. Their first two lines name it and its remedy."""
    return [file.read_text("utf-8") for file in sorted((_ROOT / "checks").glob("*.sql"))]


def names_stored_data(query: str) -> bool:
    """False only for a query that plainly reads no table, such as `SELECT 1`."""
    return not re.fullmatch(r"\s*select\b(?:(?!from|;|\().)*;?\s*", query, re.IGNORECASE | re.DOTALL)
