import json
import shutil

import numpy as np
import pyarrow as pa
import pytest
import torch
from safetensors.torch import load_file, save_file

from meshdb.errors import ModelError
from meshdb.models.embedder import Embedder
from tests.models.synthetic import SENTENCES, VOCABULARY, assert_same_directions, save_encoder, token_vectors

POOLINGS = {
    "cls": lambda rows: rows[0],
    "max": lambda rows: rows.max(axis=0),
    "mean": lambda rows: rows.mean(axis=0),
    "mean_sqrt_len_tokens": lambda rows: rows.sum(axis=0) / np.sqrt(len(rows)),
    "weightedmean": lambda rows: np.average(rows, axis=0, weights=np.arange(len(rows)) + 1),
    "lasttoken": lambda rows: rows[-1],
}


@pytest.fixture
def folder(noisy, tmp_path):
    return shutil.copytree(noisy, tmp_path / "model")


def add_modules(folder, **configs):
    modules = [{"path": "", "type": "sentence_transformers.models.Transformer"}]
    for kind, config in configs.items():
        modules.append({"path": kind, "type": f"sentence_transformers.models.{kind}"})
        (folder / kind).mkdir()
        (folder / kind / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text(json.dumps(modules))


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("bert", {}),
        ("bert", {"hidden_act": "relu"}),
        ("distilbert", {}),
        ("roberta", {"max_position_embeddings": 66}),
    ],
)
def test_vectors_are_the_mean_of_plain_transformers(tmp_path, model_type, settings, caplog):
    embedder = Embedder(save_encoder(tmp_path, model_type, noise=0.15, **settings))
    expected = [rows.mean(axis=0) for rows in token_vectors(tmp_path, SENTENCES)]
    assert_same_directions(embedder.embed(SENTENCES), expected)
    assert_same_directions(embedder.embed(pa.chunked_array([SENTENCES[:2], SENTENCES[2:]])), expected)
    assert embedder.embed([]).shape == (0, embedder.dimension) == (0, 32)
    assert "fast path" not in caplog.text


@pytest.mark.parametrize("modes", [*POOLINGS, ["mean_sqrt_len_tokens", "weightedmean", "cls"]], ids=str)
def test_a_models_own_pooling_is_used(folder, modes):
    add_modules(folder, Pooling={"pooling_mode": modes})
    modes = [modes] if isinstance(modes, str) else modes
    expected = [np.concatenate([POOLINGS[mode](rows) for mode in modes]) for rows in token_vectors(folder, SENTENCES)]
    assert_same_directions(Embedder(folder).embed(SENTENCES), expected)


def test_a_models_own_length_case_prompt_and_dense_layer_are_used(folder):
    dense = {"in_features": 32, "out_features": 8, "activation_function": "torch.nn.modules.activation.Tanh"}
    add_modules(folder, Pooling={"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, Dense=dense)
    weight, bias = torch.randn(8, 32) / 5, torch.randn(8)
    save_file({"linear.weight": weight, "linear.bias": bias}, folder / "Dense" / "model.safetensors")
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 6, "do_lower_case": true}')
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"a": "of "}, "default_prompt_name": "a"}')
    tokens = token_vectors(folder, [f"of {sentence.lower()}" for sentence in SENTENCES], max_length=6)
    expected = [np.tanh(weight.numpy() @ rows[0] + bias.numpy()) for rows in tokens]
    assert_same_directions(Embedder(folder).embed(SENTENCES), expected)


def test_minilm_gives_the_vectors_of_sentence_transformers():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    library = pytest.importorskip("sentence_transformers")
    try:
        theirs = library.SentenceTransformer(name)
    except OSError:
        pytest.skip(f"{name} cannot be downloaded")
    sentences = [*SENTENCES, "Zika virus infection in pregnancy. " * 60]
    assert_same_directions(Embedder(name).embed(sentences), theirs.encode(sentences))


def test_a_module_that_cannot_be_run_is_refused(folder):
    add_modules(folder, LSTM={})
    with pytest.raises(ModelError, match="LSTM"):
        Embedder(folder)


def test_biobert_layout_stays_cased_without_a_tokenizer_config(noisy, tmp_path):
    shutil.copy(noisy / "config.json", tmp_path)
    torch.save(load_file(noisy / "model.safetensors"), tmp_path / "pytorch_model.bin")
    (tmp_path / "vocab.txt").write_text("\n".join(VOCABULARY))
    embedder = Embedder(tmp_path)
    assert_same_directions(embedder.embed(SENTENCES), [rows.mean(axis=0) for rows in token_vectors(noisy, SENTENCES)])
    assert embedder.identity == Embedder(noisy).identity


def test_identity_follows_weights_and_pooling_but_not_place(noisy, untrained, folder):
    assert Embedder(folder).identity == Embedder(noisy).identity != Embedder(untrained).identity
    add_modules(folder, Pooling={"pooling_mode": "cls"})
    assert Embedder(folder).identity != Embedder(noisy).identity


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "not a folder"),
        (lambda folder: (folder / "model.safetensors").unlink(), "cannot be loaded"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "damaged"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "no vocabulary"),
        (lambda folder: edit_config(folder, num_hidden_layers=3), "lacks weights"),
        (lambda folder: edit_config(folder, model_type="own", auto_map={"AutoConfig": "own.Config"}), "never runs"),
    ],
)
def test_a_model_that_cannot_be_used_is_one_clear_error(folder, damage, cause, capfd):
    damage(folder)
    with pytest.raises(ModelError, match=cause):
        Embedder(folder)
    assert capfd.readouterr() == ("", "")


def test_a_configuration_cannot_choose_the_attention_kernel(folder):
    edit_config(folder, attn_implementation="eager", _attn_implementation="eager")
    assert Embedder(folder)._model.config._attn_implementation == "sdpa"
