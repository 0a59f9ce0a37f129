import copy

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoModelForSequenceClassification

from meshdb.errors import ModelError
from meshdb.models.devices import best_device
from meshdb.models.stepper import Stepper
from meshdb.models.tokenizer import Tokenizer
from tests.models.synthetic import articles, bert_tokenizer

EXAMPLES, TRUTH = articles(8)
TEXTS = EXAMPLES["abstract"].combine_chunks()


@pytest.fixture
def model(noisy):
    """Without dropout, so that two ways of taking a step can be compared."""
    return AutoModelForSequenceClassification.from_pretrained(noisy, num_labels=4).to(best_device()).eval()


def take_steps(model, room):
    def refuse_large_batches(_, args, kwargs):
        if len(kwargs["input_ids"]) > room:
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.register_forward_pre_hook(refuse_large_batches, with_kwargs=True)
    tokenizer = Tokenizer(bert_tokenizer(), 64)
    stepper = Stepper(model, tokenizer, batch_size=8)
    for rate in (0.001, 0.003, 0.002, 0.001):
        stepper.step(tokenizer(TEXTS), TRUTH, rate)


@pytest.mark.parametrize("room", [8, 3])
def test_steps_equal_a_plain_loops_however_little_memory_there_is(model, room):
    inputs = bert_tokenizer()(TEXTS.to_pylist(), padding=True, return_tensors="pt").to(model.device)
    before, plain = model(**inputs).logits.detach(), copy.deepcopy(model)
    optimizer = torch.optim.AdamW(plain.parameters())
    for optimizer.param_groups[0]["lr"] in (0.001, 0.003, 0.002, 0.001):
        optimizer.zero_grad()
        plain(**inputs, labels=torch.tensor(TRUTH, device=model.device).float()).loss.backward()
        optimizer.step()
    take_steps(model, room)
    expected = plain(**inputs).logits
    ours = torch.cat([model(**{name: rows[[row]] for name, rows in inputs.items()}).logits for row in range(8)])
    assert (ours - expected).norm() < 0.05 * (before - expected).norm()


def test_training_carries_on_where_a_graph_cannot_be_recorded(model, monkeypatch, caplog):
    def refuse(self, batch):
        raise RuntimeError("operation not permitted when stream is capturing")

    monkeypatch.setattr(Stepper, "_record", refuse)
    tokenizer = Tokenizer(bert_tokenizer(), 64)
    stepper = Stepper(model, tokenizer, batch_size=8)
    stepper.uses_graphs = True
    stepper.optimizer.param_groups[0]["lr"] = torch.zeros((), device=model.device)
    for _ in range(3):
        stepper.step(tokenizer(TEXTS), TRUTH, 0.001)
    assert "without them" in caplog.text
    assert {int(state["step"]) for state in stepper.optimizer.state.values()} == {3}


def test_no_room_for_one_article_is_a_clear_error(model):
    with pytest.raises(ModelError, match="no memory to train on one article"):
        take_steps(model, room=0)


def test_berts_gradients_read_no_value_back_from_the_device(model):
    """A CUDA graph cannot record such a read."""
    operations, model = set(), model.cpu()  # cuDNN reads a seed that it keeps on the host

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            operations.add(operation.overloadpacket.__name__)
            return operation(*args, **(kwargs or {}))

    tokenizer = Tokenizer(bert_tokenizer(), 64)
    batch = [torch.tensor(array, device=model.device) for array in (*tokenizer(TEXTS).padded(0, 16), TRUTH)]
    with Recorder():
        Stepper(model.train(), tokenizer, batch_size=8)._find_gradients(batch)
    assert "embedding_dense_backward" in operations
    assert not operations & {"_local_scalar_dense", "is_nonzero", "nonzero", "equal", "lift_fresh"}
