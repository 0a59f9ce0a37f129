"""What every file that leaves meshdb says of its origin."""

from importlib.metadata import version
from typing import Any

from meshdb.stages.settings import read_settings
from meshdb.warehouse import Session

NLM_CREDIT = (
    "MEDLINE and MeSH are courtesy of the U.S. National Library of Medicine (NLM), and the headings of MEDLINE's "
    "articles are the work of its indexers. The data is as of the input files, so it may not be NLM's current data, "
    "and NLM does not endorse these results. Predictions and weak labels are model-labelled."
)


def provenance(session: Session) -> dict[str, Any]:
    """How the results were made. Nothing in it depends on the clock, so the same warehouse gives the same bytes."""
    return {
        "version": version("meshdb-toolkit"),
        "credit": NLM_CREDIT,
        "settings": read_settings(session),
        "study_years": session.records("FROM study_years"),
        "input_files": session.records("FROM files"),
        "models": session.records("FROM models"),
        "results": session.records("SELECT stage, subject, state, options FROM results"),
    }
