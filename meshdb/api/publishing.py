"""Results as files and pictures for other people."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.stages.kept import keep_counts

if TYPE_CHECKING:
    import altair as alt
    import polars as pl


class PublishVerbs(Verbs):
    def export(
        self,
        folder: str | Path,
        *names: str,
        query: str | None = None,
        format: str = "parquet",
        text: bool = False,
        allow_stale: bool = False,
    ) -> pl.DataFrame:
        """Write the result views, or the named ones and a query, as Parquet or CSV. Returns a row per dataset.

        It replaces the folder's last export, and no other file. Abstracts and evidence sentences go only with `text`,
        and the scores of a stale model only with `allow_stale`.
        """
        import polars as pl

        from meshdb.publish.export.run import ExportOptions, export
        from meshdb.stages.udfs import register_udfs

        options = ExportOptions(names, query, format, text, allow_stale)
        keep_counts(self.warehouse)
        with self.warehouse.read() as session, register_udfs(session, self.warehouse, query or ""):
            manifest = export(session, Path(folder).expanduser().resolve(), options)
        written = [(name, entry["rows"], len(entry["files"])) for name, entry in manifest["datasets"].items()]
        return pl.DataFrame(written, {"dataset": pl.String, "rows": pl.Int64, "files": pl.Int64}, orient="row")

    def report(self, output: str | Path = "report.html") -> Path:
        """Write the findings as one HTML file that works offline, and return its path."""
        from meshdb.publish.report.page import write_report

        keep_counts(self.warehouse)
        return write_report(self.warehouse, Path(output).expanduser())

    def chart(
        self, name: str, descriptor: str | None = None, *, output: str | Path | None = None
    ) -> alt.Chart | alt.LayerChart:
        """An Altair chart, which a notebook shows. `output` saves it as PNG, SVG or PDF.

        "distribution" (the paper's figure), "alerts", "f1-trend" and "backtest" are of the whole study;
        "usage", "f1" and "neighbors" are of one descriptor.
        """
        from meshdb.publish.charts import draw, save

        with self.warehouse.read() as session:
            chart = draw(session, name, descriptor)
        if output is not None:
            save(chart, Path(output).expanduser())
        return chart
