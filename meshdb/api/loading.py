"""Filling a warehouse, and keeping track of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.stages.kept import keep_counts
from meshdb.stages.settings import change_settings, read_settings
from meshdb.stages.status import Status, read_status
from meshdb.years import YearsLike, parse_years

if TYPE_CHECKING:
    import polars as pl

Files = str | Path | Iterable[str | Path]


class LoadVerbs(Verbs):
    def load(
        self,
        *files: Files,
        mesh_year: int | None = None,
        years: YearsLike | None = None,
        snapshot: str | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> pl.DataFrame:
        """Load files and folders of articles or MeSH, each file whole or not at all. Returns a row per file.

        `"FILE=2014"` gives one file its MeSH year. `years` keeps only those publication years, and `columns` maps a
        field such as `year` to a table's own column.
        """
        import polars as pl

        from meshdb.stages.load.plan import LoadOptions
        from meshdb.stages.load.run import load

        paths = [path for given in files for path in ([given] if isinstance(given, str | Path) else given)]
        options = LoadOptions(
            mesh_year, None if years is None else parse_years(years), snapshot, encoding, columns or {}
        )
        summaries = [asdict(summary) for summary in load(self.warehouse, paths, options)]
        keep_counts(self.warehouse)
        texts = ("file", "format", "snapshot", "outcome")
        return pl.DataFrame(summaries, {name: pl.String if name in texts else pl.Int64 for name in summaries[0]})

    def status(self) -> Status:
        """What is loaded, what is computed, what is stale, and what to run next."""
        with self.warehouse.read() as session:
            return read_status(session)

    def config(self, **changes: object) -> dict[str, object]:
        """Change the study's settings, as in `config(years="2013-2019")`, and return them all. None resets one."""
        if changes:
            change_settings(self.warehouse, changes)
            keep_counts(self.warehouse)
        with self.warehouse.read() as session:
            return read_settings(session)

    def drop(self, name: str, *, kind: str | None = None) -> str:
        """Remove the snapshot, model, release or index of that name, and return which it was."""
        from meshdb.stages.drop import drop

        return drop(self.warehouse, str(name), kind)

    def verify(self, *, mend: bool = False) -> pl.DataFrame:
        """Check that the tables, models and indexes agree. Returns each problem with its remedy; none if all is well.

        `mend` first derives the counts, names and views again, and deletes what interrupted jobs left behind.
        """
        import polars as pl

        from meshdb.stages import verify

        if mend and self.warehouse.database.exists():
            verify.mend(self.warehouse)
            keep_counts(self.warehouse)
        return pl.DataFrame(map(asdict, verify.verify(self.warehouse)), {"problem": pl.String, "remedy": pl.String})
