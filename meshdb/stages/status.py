"""What a warehouse holds, what is stale, and what to run next."""

import json
import shlex
from dataclasses import dataclass
from typing import Any

from meshdb.stages.prerequisites import cause_of_empty
from meshdb.warehouse import Session

Rows = list[dict[str, Any]]

# The command that makes each stage's result, in the order in which they build on each other.
_COMMANDS = {
    "train": "meshdb train --name {subject}",
    "predict": "meshdb predict --model {subject}",
    "alerts": "meshdb drift",
    "f1 alerts": "meshdb drift",
    "outliers": "meshdb drift",
    "weak label": "meshdb weak label",
    "weak backtest": "meshdb weak backtest",
}


@dataclass(frozen=True)
class Status:
    """Plain rows of the views of the same names, so that a status needs no data frame library."""

    snapshots: Rows
    releases: Rows
    study_years: Rows
    results: Rows
    next_steps: list[str]


def read_status(session: Session) -> Status:
    snapshots, releases, years = (session.records(f"FROM {view}") for view in ("snapshots", "releases", "study_years"))
    results = session.records("SELECT stage, subject, state, options FROM results")
    steps = [cause] if len(years) < 2 and (cause := cause_of_empty(session, ["year_pairs"])) else []
    if years:
        steps += year_notes(session)
        if not session.value("SELECT count(*) FROM stored_models WHERE classifier <> 'weak'"):
            steps.append(
                "`meshdb train` adds a model, for the F1 half of the study; without a GPU, --classifier linear"
            )
        steps += _catching_up(results)
    if snapshots and not releases:
        steps.append("`meshdb load desc2020.xml` adds a MeSH release; without one, a rename looks like drift")
    return Status(snapshots, releases, years, results, steps)


def year_notes(session: Session) -> list[str]:
    """Where the years setting and the loaded articles disagree."""
    [(first, last, newest)] = session.rows(
        "SELECT settings.first_year, settings.last_year, default_years.last_year FROM settings, default_years"
    )
    if first is None:
        return []
    served = session.column("SELECT year FROM year_parts")
    notes = []
    if gaps := [str(year) for year in range(first, last + 1) if year not in served]:
        listed = ", ".join(gaps) if len(gaps) < 6 else f"{len(gaps)} of its years"
        notes.append(f"the study lacks {listed}: no later dump has indexed articles for them")
    if newest is not None and newest > last:
        notes.append(f"`meshdb config years={first}-{newest}` extends the study to the newest loaded year")
    return notes


def _catching_up(results: Rows) -> list[str]:
    steps: dict[str, str] = {}
    for stage, command in _COMMANDS.items():
        for result in results:
            if result["stage"] == stage and result["state"] != "current":
                typed = command.format(subject=shlex.quote(result["subject"]))
                if stage in ("train", "weak label", "weak backtest"):
                    typed += _options_typed(result["options"])
                steps.setdefault(typed, f"`{typed}`: {stage} is {result['state']}")
    return list(steps.values())


def _options_typed(stored: str) -> str:
    options = {name.replace("_", "-"): value for name, value in json.loads(stored).items() if value}
    listed = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    return "".join(f" --{name} {shlex.quote(str(value))}" for name, values in listed.items() for value in values)
