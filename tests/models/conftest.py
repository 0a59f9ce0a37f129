import pytest

from tests.models.synthetic import save_encoder


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("untrained"), initializer_range=0.1, attention_probs_dropout_prob=0.0)


@pytest.fixture(scope="session")
def noisy(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("noisy"), noise=0.15)
