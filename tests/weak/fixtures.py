"""Fixtures for the embedding and weak-label stages; their conftest files import them."""

import functools
import shutil

import pytest

import meshdb
from tests.weak import planted

_made = {}


def _once(make):
    """A session fixture is made again for each conftest that imports it, unless its value is kept here."""

    @functools.wraps(make)
    def kept(*arguments, **named):
        if make not in _made:
            _made[make] = make(*arguments, **named)
        return _made[make]

    return pytest.fixture(scope="session")(kept)


@_once
def encoder(tmp_path_factory):
    return planted.save_bag_encoder(tmp_path_factory.mktemp("encoders") / "bag")


@_once
def files(tmp_path_factory):
    return planted.write_files(tmp_path_factory.mktemp("planted"))


@_once
def loaded(new_db, files):
    db = new_db()
    db.load(list(files.values()))
    return db


@pytest.fixture
def db(loaded, tmp_path):
    """The planted dumps of 2018 and 2021, with their releases."""
    return meshdb.open(shutil.copytree(loaded.warehouse.folder, tmp_path / "warehouse"))
