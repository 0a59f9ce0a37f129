"""The predict stage: score the study years' texts that a model has not scored yet."""

import logging
from functools import partial

from meshdb.errors import InputError, WarehouseError
from meshdb.models.classifiers import load_predictor
from meshdb.stages import registry
from meshdb.stages.prerequisites import require
from meshdb.stages.shards import finished_shards, map_articles, save_shard
from meshdb.warehouse import Warehouse
from meshdb.warehouse.scripts import stage_sql

log = logging.getLogger(__name__)


def predict(warehouse: Warehouse, name: str | None, sample: int | None, ray: str | None) -> list[str]:
    """Top up one model's predictions, or those of every model that meshdb can run. Returns their names."""
    if sample is not None and sample < 1:
        raise InputError("--sample must be 1 or more")
    with warehouse.read() as session:
        require(session, "study_years")
        models = dict([registry.find_model(session, name)]) if name else registry.stored_models(session)
        kept_up = session.column("SELECT subject FROM stage_inputs WHERE stage = 'predict'")
    runnable = [model for model in models.values() if name or (model.folder and model.model in kept_up)]
    if not runnable:
        raise WarehouseError("there is no trained model; run `meshdb train`, or `meshdb predict --from FILE`")
    for model in runnable:
        _top_up(warehouse, model, sample, ray)
    return [model.model for model in runnable]


def _top_up(warehouse: Warehouse, model: registry.Model, sample: int | None, ray: str | None) -> None:
    folder = model.path_in(warehouse)
    with warehouse.workspace(f"predict-{folder.name}") as workspace:
        unscored = workspace / "unscored.parquet"
        with warehouse.read() as session:
            model_id, _ = registry.find_model(session, model.model)
            inputs = session.value("SELECT prediction_inputs FROM model_inputs WHERE model_id = ?", [model_id])
            if shards := finished_shards(workspace):
                session.register_parquet("finished", shards)
            else:
                session.execute("CREATE TEMP TABLE finished (pmid BIGINT, text_id BIGINT)")
            values = {"model_id": model_id, "sample": sample}
            due = session.copy_to_parquet(stage_sql("unscored_texts"), unscored, values)
        log.info("%s: %s", model.model, f"scoring {due:,} articles" if due else "nothing new to score")
        if due:
            make_function = partial(load_predictor, folder, model.score_floor)
            if model.classifier == registry.WEAK:
                from meshdb.stages.weak.predict import weak_batch_function

                # Its work is the embedding, so that is what goes to Ray.
                make_function = partial(weak_batch_function, warehouse, folder, unscored, model.score_floor, ray)
                ray = None
            map_articles(make_function, unscored, partial(save_shard, workspace), "predicting", ray)
        with warehouse.write() as session:
            if registry.find_model(session, model.model)[1] != model:
                raise WarehouseError(f"model {model.model} was replaced meanwhile; run `meshdb predict` again")
            if shards := finished_shards(workspace):
                session.register_parquet("finished", shards)
                session.run("add_scores", model=model.model, digest=model.digest)
            session.record_run("predict", model.model, inputs, {"sample": sample})
