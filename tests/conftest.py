import os
import shutil
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

import meshdb
from tests.dumps import load_dump, run_cli, worded_articles

os.environ["OMP_NUM_THREADS"] = "1"  # the test workers fill the cores already

settings.register_profile(
    "seeded", derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def new_db(tmp_path_factory):
    """Makes empty warehouses, by copying one: installing the views each time would be most of a test's time."""
    template = meshdb.open(tmp_path_factory.mktemp("template"))
    template.warehouse.create()

    def make():
        folder = tmp_path_factory.mktemp("warehouse")
        shutil.copy(template.warehouse.database, folder)
        return meshdb.open(folder)

    return make


@pytest.fixture
def db(new_db):
    return new_db()


@pytest.fixture
def cli(db):
    """Runs a command line on `db`, and returns its exit_code, stdout and stderr."""
    return partial(run_cli, db)


@pytest.fixture(scope="session")
def _studied(new_db):
    db = new_db()
    load_dump(db, 2017, worded_articles(range(2013, 2017), 80))
    db.config(drop_top=1, neighbors=3)
    db.train("linear")
    db.predict()
    db.drift()
    return db


@pytest.fixture
def studied(_studied, tmp_path):
    """A warehouse of 2013 to 2016 with the model `linear`, its predictions and its drift."""
    return meshdb.open(shutil.copytree(_studied.warehouse.folder, tmp_path / "studied"))
