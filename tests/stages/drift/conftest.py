import shutil

import pytest

import meshdb
from tests.stages.drift.planted import load_planted_study


@pytest.fixture(scope="session")
def study(new_db):
    """The planted study with its alerts found. Tests that change it take `own_study`."""
    db = new_db()
    load_planted_study(db)
    db.drift()
    return db


@pytest.fixture
def own_study(study, tmp_path):
    shutil.copy(study.warehouse.database, tmp_path)
    return meshdb.open(tmp_path)
