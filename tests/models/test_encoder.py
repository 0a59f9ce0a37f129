import numpy as np
import pyarrow as pa
import pytest
import torch

from meshdb.errors import ModelError
from meshdb.models import encoder as module
from meshdb.models.devices import best_device, to_device
from meshdb.models.encoder import Encoder
from meshdb.models.tokenizer import Tokenizer
from tests.models.synthetic import bert_tokenizer

WORDS = np.random.default_rng(0).integers(0, 30, 200)
TEXTS = pa.array(["the " * count for count in WORDS])


def count_words(tokens):
    return to_device(tokens.lengths[:, None] - 2, best_device())


def encoder(fast, plain=count_words):
    return Encoder(Tokenizer(bert_tokenizer(), 200), plain, fast, 1, best_device())


def with_room_for(room):
    def network(tokens):
        if len(tokens.ids) > room:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return count_words(tokens)

    return network


def overflow(tokens):
    counts = count_words(tokens)
    return counts / (counts != 29)  # only on the longest texts, so that the probe passes


def test_rows_keep_their_order_across_chunks(monkeypatch):
    monkeypatch.setattr(module, "CHUNK_BYTES", 1000)
    assert encoder(None).encode(TEXTS)[:, 0].tolist() == WORDS.tolist()


def test_running_out_of_memory_shrinks_the_batch():
    cramped = encoder(with_room_for(100))
    assert cramped.encode(TEXTS)[:, 0].tolist() == WORDS.tolist()
    assert cramped.batch_tokens <= 200


def test_no_room_for_one_text_is_a_clear_error():
    with pytest.raises(ModelError, match="no memory for one text"):
        encoder(with_room_for(100)).encode(pa.array(["the " * 150]))


def no_kernel(tokens):
    raise RuntimeError("no kernel image is available")


@pytest.mark.parametrize(("fast", "cause"), [(no_kernel, "no kernel"), (lambda t: count_words(t) * 1.1, "not exact")])
def test_a_faulty_fast_path_is_not_used(fast, cause, caplog):
    assert encoder(fast).encode(TEXTS)[:, 0].tolist() == WORDS.tolist()
    assert cause in caplog.text


def test_an_overflow_falls_back_to_full_precision():
    assert encoder(overflow).encode(TEXTS)[:, 0].tolist() == WORDS.tolist()
    with pytest.raises(ModelError, match="not finite"):
        encoder(overflow, plain=overflow).encode(TEXTS)
