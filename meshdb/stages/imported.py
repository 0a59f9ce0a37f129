"""Taking in another system's predictions as a model of their own."""

import logging
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from meshdb.errors import InputError
from meshdb.readers.discovery import find_sources
from meshdb.readers.fields import DESCRIPTOR_UI
from meshdb.readers.format import ReadOptions
from meshdb.readers.predictions import read_pmids, read_predictions
from meshdb.readers.schemas import PREDICTIONS
from meshdb.stages import registry
from meshdb.stages.load.vocabulary import known_names
from meshdb.stages.prerequisites import require
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)
_GIVEN = {
    "listed": "SELECT pmid FROM imported",
    "study": "SELECT pmid FROM study_headings",
    "all": "SELECT pmid FROM study_records",
}


@dataclass(frozen=True)
class ImportOptions:
    threshold: float | None = None
    articles: str | None = None  # a key of _GIVEN, or a file of PMIDs
    trained_through: int | None = None
    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


def import_predictions(warehouse: Warehouse, path: Path, name: str | None, options: ImportOptions) -> str:
    """Store the file's predictions in place of any imported under that name. Returns the name."""
    name = registry.checked_name(path.absolute().name.partition(".")[0] if name is None else name)
    if options.threshold is not None and not math.isfinite(options.threshold):
        raise InputError(f"--threshold must be a number, not {options.threshold}")
    sources = find_sources(path, options.encoding)
    with warehouse.read() as session:
        require(session, "study_years")
        read_options = ReadOptions(options.columns, known_names(session))
    given = None if (options.articles or "listed") in _GIVEN else _pmids_in(Path(str(options.articles)))
    with warehouse.workspace("import") as workspace:
        staged = workspace / "predictions.parquet"
        with pq.ParquetWriter(staged, PREDICTIONS) as writer:
            for source in sources:
                for batch in read_predictions(source, read_options):
                    writer.write_batch(batch)
        with warehouse.write() as session:
            session.register_parquet("imported", [staged])
            if given is None:
                session.execute(f"CREATE TEMP VIEW also_given AS {_GIVEN[options.articles or 'listed']}")
            else:
                session.register("also_given", given)
            _store(session, path, name, options)
    return name


def _pmids_in(path: Path) -> pa.Table:
    if not path.exists():
        raise InputError(f"--articles {path}: give {', '.join(_GIVEN)} or a file with a PMID on each line")
    pmids = [pmid for source in find_sources(path) for pmid in read_pmids(source)]
    return pa.table({"pmid": pa.array(pmids, pa.int64())})


def _store(session: Session, path: Path, name: str, options: ImportOptions) -> None:
    if session.value("SELECT folder FROM stored_models WHERE model = ?", [name]):
        raise InputError(f"{name} is a model that meshdb trained; give the import another name with --model")
    written = session.column("SELECT DISTINCT label FROM imported WHERE label IS NOT NULL ORDER BY label")
    if not written:
        raise InputError(f"{path}: holds no predictions")
    [(lowest, highest, digest)] = session.rows(
        "SELECT min(score), max(score), sum(md5_number_lower(concat_ws('|', pmid, label, score))) FROM imported"
    )
    if options.threshold is None and lowest is not None and not 0 <= lowest <= highest <= 1:
        raise InputError(f"{path}: its scores run from {lowest:g} to {highest:g}, not 0 to 1; give a --threshold")
    if options.threshold is not None and options.threshold > (1 if highest is None else highest):
        raise InputError(f"{path}: no score reaches --threshold {options.threshold:g}")
    given_digest = session.value("SELECT sum(DISTINCT md5_number_lower(pmid::VARCHAR)) FROM also_given")
    model = registry.Model(
        name,
        "imported",
        f"{digest} {given_digest} {options.trained_through}",
        trained_through=options.trained_through,
        threshold=options.threshold,
        score_floor=min(0, lowest or 0),
    )
    labels = [(None, label) if re.fullmatch(DESCRIPTOR_UI, label) else (label, None) for label in written]
    model_id = registry.store_model(session, model, labels, mesh_year=None)
    session.register("written_labels", pa.table({"label": written, "position": range(len(written))}))
    session.run("import_scores", model_id=model_id)
    session.record_run("import", name, model.digest, asdict(options) | {"file": path.name})
    [matched] = session.records(stage_sql("import_summary"), {"model_id": model_id})
    _report(path, options, has_scores=lowest is not None, **matched)


def _report(
    path: Path,
    options: ImportOptions,
    has_scores: bool,
    pmids: int,
    unmatched_pmids: int,
    labels: int,
    unmatched_labels: list[str],
) -> None:
    examples = "; ".join(unmatched_labels[:3])
    if len(unmatched_labels) == labels:
        raise InputError(f"{path}: none of its labels ({examples}) is known; to match UIs, load a MeSH release first")
    if unmatched_pmids == pmids:
        raise InputError(f"{path}: none of its {pmids:,} PMIDs is in the study years; see `meshdb status`")
    level = logging.WARNING if unmatched_pmids or unmatched_labels else logging.INFO
    log.log(
        level,
        "unmatched: %s of %s PMIDs (not in the study years), %s of %s labels%s",
        *(f"{number:,}" for number in (unmatched_pmids, pmids, len(unmatched_labels), labels)),
        f" ({examples})" if examples else "",
    )
    log.info("assumed: the model's labels are those that occur in the file")
    if not has_scores:
        log.info("assumed: every row is a prediction, since the file has no scores")
    elif options.threshold is None:
        log.info("assumed: a score counts from the `threshold` setting (--threshold)")
    if options.articles is None:
        log.info("assumed: the model was given only the articles that the file lists (--articles)")
    if options.trained_through is None:
        log.info("assumed: it was trained on none of the study years (--trained-through)")
