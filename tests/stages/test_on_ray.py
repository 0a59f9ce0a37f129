"""A local cluster of two workers, on loopback."""

import os
import shutil
import signal
import sys
from functools import partial

import numpy as np
import pytest

import meshdb
from meshdb.errors import InputError
from meshdb.models.classifiers import load_predictor
from meshdb.stages import on_ray
from meshdb.stages import predict as predict_stage
from meshdb.stages.embed.index import SentenceIndex
from tests.dumps import rows
from tests.models.synthetic import save_encoder

pytestmark = pytest.mark.xdist_group("ray")
PREDICTIONS = "SELECT pmid, descriptor, score FROM predictions WHERE model = 'second' ORDER BY ALL"


@pytest.fixture(scope="module")
def cluster():
    pytest.importorskip("ray")
    with on_ray._cluster("local", 2) as ray:
        assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
        yield


@pytest.mark.usefixtures("cluster")
def test_predictions_equal_a_local_runs_though_a_worker_is_killed(studied, tmp_path, monkeypatch):
    def dying_predictor(*arguments):
        predictor = load_predictor(*arguments)

        def predict(batch):
            (tmp_path / f"worker-{os.getpid()}").touch()
            if 2015040 in batch["pmid"].to_pylist() and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return predictor(batch)

        return predict

    studied.train("linear", name="second", seed=1)
    local = meshdb.open(shutil.copytree(studied.warehouse.folder, tmp_path / "local"))
    local.predict("second")
    monkeypatch.setattr(predict_stage, "load_predictor", partial(dying_predictor))
    studied.predict("second", ray="local")
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("worker-*"))) >= 2
    assert rows(studied, PREDICTIONS) == rows(local, PREDICTIONS)
    assert studied.verify().is_empty()


@pytest.mark.usefixtures("cluster")
def test_vectors_equal_a_local_runs(studied, tmp_path):
    encoder = save_encoder(tmp_path / "encoder")
    local = meshdb.open(shutil.copytree(studied.warehouse.folder, tmp_path / "local"))
    local.embed(encoder=encoder, years=2014)
    studied.embed(encoder=encoder, years=2014, ray="local")

    def vectors(db):
        numbers = rows(
            db,
            "SELECT unnest(range(first_vector, first_vector + len(starts))) FROM (FROM embedded_texts ORDER BY pmid)",
        )
        return SentenceIndex(db.warehouse, str(encoder)).store().read(np.ravel(numbers))

    assert vectors(local).shape == (160, 32)
    np.testing.assert_allclose(vectors(studied), vectors(local), atol=1e-5)


def test_without_ray_the_extra_is_named(studied, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    studied.train("linear", name="second", seed=1)
    with pytest.raises(InputError, match=r"\.\[ray\]"):
        studied.predict("second", ray="local")
    assert len(studied.predict("second")) == 4
