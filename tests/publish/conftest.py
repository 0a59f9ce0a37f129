import pytest

from tests.examples import example_db


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """The warehouse of tests/examples.py, with every stage run. Only to read."""
    return example_db(tmp_path_factory)
