"""Naming and storing one method's labelling or backtest."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from meshdb.stages.registry import free_name
from meshdb.stages.weak.period import Period
from meshdb.warehouse import Session
from meshdb.weak.labelling import Labels

LABEL = "weak label"
BACKTEST = "weak backtest"


@dataclass(frozen=True)
class Run:
    stage: str
    method: str
    encoder: str
    identity: str | None
    period: Period
    requested: list[str]
    options: Mapping[str, object]  # as they would be typed again

    def _values(self) -> dict[str, object]:
        return asdict(self) | asdict(self.period)

    def subject(self, session: Session) -> str:
        """The name of the stored run that this one replaces, or else one that no run or model has."""
        same = ("stage", "method", "encoder", "old_year", "new_year", "snapshot", "requested")
        condition = " AND ".join(f"{column} IS NOT DISTINCT FROM ${column}" for column in same)
        if stored := session.value(f"SELECT subject FROM weak_runs WHERE {condition}", self._values()):
            return str(stored)
        years = (self.period.old_year, self.period.new_year) if self.stage == LABEL else ("backtest",)
        base = "-".join(map(str, (self.method, Path(self.encoder).name, *years, *self.requested[:1])))
        return free_name(base, session.column("SELECT subject FROM weak_runs UNION SELECT model FROM stored_models"))

    def is_current(self, session: Session) -> bool:
        options = session.value(
            "SELECT options FROM weak_inputs JOIN runs USING (stage, subject, inputs) JOIN weak_runs USING (subject) "
            "WHERE subject = ? AND identity IS NOT DISTINCT FROM ?",
            [self.subject(session), self.identity],
        )
        return options is not None and json.loads(options) == self.options

    def store(
        self, session: Session, subject: str, inputs: str, targets: pl.DataFrame, labels: Sequence[Labels]
    ) -> None:
        """`targets` has position, ui, divide and has_host."""
        outcomes = targets.with_columns(
            threshold=pl.Series([found.threshold.value for found in labels], dtype=pl.Float64),
            outcome=pl.Series([found.outcome.value for found in labels]),
            candidates=pl.Series([len(found.rows) for found in labels]),
            labels=pl.Series([int(found.kept.sum()) for found in labels]),
        )
        session.register("outcomes", outcomes)
        session.run("drop_weak_run", subject=subject)
        session.run("add_weak_run", subject=subject, **self._values())
        session.record_run(self.stage, subject, inputs, self.options)


def inputs_of(session: Session, period: Period) -> str:
    """What weak_inputs will say of a run of this period, for as long as it is current."""
    digests = dict(session.rows("FROM snapshot_digests"))
    return str(digests[period.snapshot] + digests[period.test_snapshot])


def store_counts(session: Session, subject: str, counts: pl.DataFrame) -> None:
    session.register("counts", counts)
    session.execute(
        "DELETE FROM weak_counts WHERE subject = $subject; "
        "INSERT INTO weak_counts BY NAME SELECT $subject AS subject, * FROM counts",
        {"subject": subject},
    )
