"""Finding drift."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshdb.api.base import Verbs

if TYPE_CHECKING:
    from meshdb.stages.published import PublishedTables


class DriftVerbs(Verbs):
    def drift(self) -> PublishedTables:
        """Pick the F1 outliers, and return the paper's tables."""
        from meshdb.stages.outliers import pick_outliers
        from meshdb.stages.published import published_tables

        pick_outliers(self.warehouse)
        return published_tables(self.warehouse)
