import logging
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.errors import ModelError
from meshdb.models import finetune
from meshdb.models.classifiers import load_classifier, train_classifier
from meshdb.models.finetune import length_grouped_batches, rate_share
from meshdb.models.options import TrainOptions
from tests.models.synthetic import articles

EXAMPLES, _ = articles(70)  # five steps an epoch


@pytest.fixture
def options(untrained):
    return TrainOptions(encoder=str(untrained), epochs=3, max_tokens=16)


def trained_weights(options, folder, examples=EXAMPLES):
    train_classifier(examples, 4, options, folder)
    return (folder / "model.safetensors").read_bytes()


def interrupt_in_third_epoch(options, folder):
    def interrupting(step, steps):
        if step == 12:
            raise KeyboardInterrupt
        return rate_share(step, steps)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finetune, "rate_share", interrupting)
        with pytest.raises(KeyboardInterrupt):
            trained_weights(options, folder)


def test_a_resumed_run_ends_as_an_unbroken_one(options, tmp_path, caplog):
    interrupt_in_third_epoch(options, tmp_path / "broken")
    (tmp_path / "broken" / ".tmpA1b2C3").write_bytes(b"half a checkpoint")
    with pytest.raises(ModelError, match="no finished classifier"):
        load_classifier(tmp_path / "broken")
    with caplog.at_level(logging.INFO):
        resumed = trained_weights(options, tmp_path / "broken")
    assert "Resuming after epoch 2" in caplog.text
    assert resumed == trained_weights(options, tmp_path / "unbroken")
    assert resumed != trained_weights(replace(options, seed=1), tmp_path / "unbroken")
    assert not list(tmp_path.glob("*/checkpoint*")) + list(tmp_path.glob("*/.tmp*"))


def test_the_checkpoint_of_other_articles_is_ignored(options, tmp_path):
    interrupt_in_third_epoch(options, tmp_path / "used")
    others = articles(70, seed=1)[0]
    assert trained_weights(options, tmp_path / "used", others) == trained_weights(options, tmp_path / "new", others)


def test_divergence_is_an_error(options, tmp_path):
    with pytest.raises(ModelError, match="lower the learning rate"):
        trained_weights(replace(options, learning_rate=1e30), tmp_path)


@given(st.lists(st.integers(1, 128), min_size=1, max_size=300), st.integers(1, 5))
def test_batches_hold_each_row_once(lengths, size):
    batches = length_grouped_batches(np.array(lengths), size, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    assert sum(len(batch) != size for batch in batches) <= 1


def test_batches_need_little_padding():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 128, 3200)
    padded = sum(16 * lengths[rows].max() for rows in length_grouped_batches(lengths, 16, random))
    assert padded < 1.05 * lengths.sum()


def test_the_rate_rises_for_a_fifth_and_then_falls():
    assert [8 * rate_share(step, 10) for step in range(10)] == [4, 8, 8, 7, 6, 5, 4, 3, 2, 1]
