"""Finding drift, and its causes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from meshdb.api.base import Verbs
from meshdb.stages.kept import keep_counts

if TYPE_CHECKING:
    from meshdb.stages.drift.explain import Explanation
    from meshdb.stages.drift.report import DriftReport


class DriftVerbs(Verbs):
    def drift(
        self, year_from: int | None = None, year_to: int | None = None, *, indexing_method: str | None = None
    ) -> DriftReport:
        """Test every descriptor for drift and pick the F1 outliers. Returns the alerts and the paper's tables.

        The alerts compare each study year with the one before and with the first, or else the two years named.
        `indexing_method` ("Manual", "Automated" or "Curated") compares only the articles indexed that way.
        """
        from meshdb.stages.drift.alerts import Comparison, find_alerts
        from meshdb.stages.drift.report import drift_report
        from meshdb.stages.outliers import pick_outliers

        keep_counts(self.warehouse)
        find_alerts(self.warehouse, Comparison(year_from, year_to, indexing_method))
        pick_outliers(self.warehouse)
        return drift_report(self.warehouse)

    def explain(self, descriptor: str, *, year: int | None = None) -> Explanation:
        """One descriptor's history and the likely cause of its drift. Finds the alerts first if they are not current.

        It looks closely at the change that concerns the most articles, or at the one that ends in `year`.
        """
        from meshdb.stages.drift.explain import explain

        return explain(self.warehouse, descriptor, year)
