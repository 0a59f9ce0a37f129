"""The train stage: fit a classifier on one study year, and score the part of it that was held out."""

import json
import logging
import math
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import pyarrow as pa
import xxhash

from meshdb.errors import InputError, WarehouseError
from meshdb.files import digest_of
from meshdb.models.classifiers import load_classifier, predict_batch, train_classifier
from meshdb.models.options import TrainOptions
from meshdb.stages import registry
from meshdb.stages.leftovers import delete_leftovers
from meshdb.stages.prerequisites import require
from meshdb.stages.registry import Model
from meshdb.warehouse import Session, Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """Which articles to train on."""

    year: int | None = None
    sample: int | None = None
    holdout: float = 0.1

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 2:
            raise InputError("--sample must be 2 or more: one article to train on and one to hold out")
        if not 0 < self.holdout < 1:
            raise InputError(f"--holdout is a share between 0 and 1, such as 0.1, not {self.holdout}")


def train(
    warehouse: Warehouse, options: TrainOptions, selection: Selection, name: str | None, *, keep_unless_stale: bool
) -> str:
    """Train a model, unless the same one is stored. Returns its name."""
    name = _train(warehouse, options, selection, name, keep_unless_stale)
    delete_leftovers(warehouse)
    return name


def _train(
    warehouse: Warehouse, options: TrainOptions, selection: Selection, name: str | None, keep_unless_stale: bool
) -> str:
    with warehouse.read() as session:
        require(session, "study_descriptors")
        years = session.column("SELECT year FROM study_parts ORDER BY year")
        selection = replace(selection, year=years[0] if selection.year is None else selection.year)
        if selection.year not in years:
            raise InputError(f"{selection.year} is not a study year ({years[0]}-{years[-1]}); see `meshdb config`")
        recipe = asdict(options) | asdict(selection)
        if options.classifier != "bert":
            recipe["encoder"] = None
        name = registry.checked_name(name) if name is not None else _default_name(session, recipe)
        if keep_unless_stale and _is_current(session, name, recipe):
            log.info("model %s is current", name)
            return name
        [(inputs, mesh_year)] = session.rows(
            "SELECT digest, mesh_year FROM study_parts WHERE year = ?", [selection.year]
        )
        labels = session.rows("SELECT descriptor, ui FROM study_descriptors")
        values = {"year": selection.year, "sample": selection.sample, "seed": options.seed}
        rows = session.arrow(stage_sql("training_rows"), values)
        floor = min(registry.SCORE_FLOOR, session.value("SELECT threshold FROM settings"))
        digest = _digest(recipe, labels, rows, floor)
        is_stored = session.value("SELECT count(*) FROM stored_models WHERE model = ? AND digest = ?", [name, digest])
    model = Model(name, options.classifier, digest, recipe["encoder"], selection.year, score_floor=floor, folder=digest)
    if is_stored and registry.is_whole(model.path_in(warehouse)):
        log.info("model %s is current", name)
        return name
    if len(rows) < 2:
        raise WarehouseError(f"{selection.year} has {len(rows)} article(s) with a text to train on; try another --year")
    held = min(math.ceil(len(rows) * selection.holdout), len(rows) - 1)
    held_out, examples = rows.slice(0, held), rows.slice(held)
    log.info(
        "training %s on %s articles of %d and %d descriptors; %s more are held out",
        *(name, f"{len(examples):,}", selection.year, len(labels), f"{held:,}"),
    )
    with warehouse.workspace(f"train-{digest}") as workspace:
        train_classifier(examples, len(labels), options, workspace)
        scores = _scores(workspace, held_out, floor)
        with warehouse.write() as session:
            model_id = registry.store_model(session, model, labels, mesh_year)
            session.register("trained_on", examples.select(["pmid", "text_id", "labels"]))
            session.register("held_out", scores)
            session.run("add_training", model_id=model_id, first_year=years[0], last_year=years[-1])
            session.record_run("train", name, inputs, recipe)
            registry.place_model_files(warehouse, workspace, model)
    return name


def _default_name(session: Session, recipe: dict[str, object]) -> str:
    """The encoder's name or the classifier's, numbered if other options have taken it: training is never lost."""
    base = Path(str(recipe["encoder"] or recipe["classifier"])).resolve().name
    taken = dict(
        session.rows("SELECT model, options FROM stored_models LEFT JOIN runs ON stage = 'train' AND subject = model")
    )
    if same := sorted(name for name, options in taken.items() if options and json.loads(options) == recipe):
        return str(same[0])
    return registry.free_name(base, taken)


def _is_current(session: Session, name: str, recipe: dict[str, object]) -> bool:
    query = "SELECT options FROM results WHERE stage = 'train' AND subject = ? AND state = 'current'"
    return bool(json.loads(session.value(query, [name]) or "{}") == recipe)


def _digest(recipe: dict[str, object], labels: list[tuple[str, str | None]], rows: pa.Table, floor: float) -> str:
    hasher = xxhash.xxh3_128(json.dumps([recipe, [name for name, _ in labels], floor]).encode())
    if recipe["encoder"] and (folder := Path(str(recipe["encoder"])).expanduser()).is_dir():
        for file in sorted(filter(Path.is_file, folder.glob("[!.]*"))):  # its name says nothing of its weights
            hasher.update(digest_of(file).encode())
    positions = rows["labels"].combine_chunks()
    for column in (rows["pmid"], rows["text_id"], positions.value_lengths(), positions.flatten()):
        hasher.update(column.to_numpy().tobytes())
    return hasher.hexdigest()


def _scores(folder: Path, articles: pa.Table, floor: float) -> pa.Table:
    classifier = load_classifier(folder)
    batches = articles.drop_columns("labels").combine_chunks().to_batches(4096)
    return pa.Table.from_batches([predict_batch(classifier, batch, floor) for batch in batches])
