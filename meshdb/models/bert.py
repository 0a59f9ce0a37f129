"""The `bert` classifier: any Hugging Face encoder, fine-tuned with one sigmoid output for each label."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification

from meshdb.errors import InputError
from meshdb.models.encoder import Encoder, run_padded
from meshdb.models.finetune import Recipe, fine_tune, saving
from meshdb.models.options import TrainOptions
from meshdb.models.packed import PackedBert, can_pack
from meshdb.models.pretrained import Pretrained, quiet_transformers
from meshdb.models.tokenizer import Tokenizer
from meshdb.models.tokens import Tokens
from meshdb.models.training import TrainingSet

# Mylonas, Mollas and Tsoumakas' settings for BERT-base.
PAPER = Recipe(epochs=10, learning_rate=2e-5, batch_size=16, seed=0)
PAPER_TOKENS = 128
BASE_SIZE = 12 * 768


class BertClassifier:
    def __init__(self, folder: Path) -> None:
        source = Pretrained(folder)
        tokenizer = source.tokenizer()
        self._tokenizer = Tokenizer(tokenizer, source.token_limit(tokenizer))
        self._model = source.model(AutoModelForSequenceClassification)
        fast = partial(self._packed, PackedBert(self._model.bert)) if can_pack(self._model) else None
        self._encoder = Encoder(self._tokenizer, self._plain, fast, source.config.num_labels, self._model.device)

    def score(self, texts: pa.Array) -> NDArray[np.float32]:
        return torch.from_numpy(self._encoder.encode(texts)).sigmoid_().numpy()

    def _plain(self, tokens: Tokens) -> Any:
        return run_padded(self._model, tokens, self._tokenizer.pad_id)[0].logits

    def _packed(self, bert: PackedBert, tokens: Tokens) -> Any:
        return self._model.classifier(self._model.bert.pooler(bert(tokens, first_only=True)[:, None].float()))


def load(folder: Path) -> BertClassifier:
    return BertClassifier(folder)


def train(examples: TrainingSet, options: TrainOptions, folder: Path) -> None:
    source = Pretrained(options.encoder)
    if source.config.is_encoder_decoder or getattr(source.config, "pad_token_id", None) is None:
        raise InputError(f"{options.encoder} is not an encoder; choose a model of BERT's kind")
    tokenizer = source.tokenizer()
    limit = source.token_limit(tokenizer)
    if options.max_tokens and options.max_tokens > limit:
        raise InputError(f"{options.encoder} reads at most {limit} tokens; lower max tokens from {options.max_tokens}")
    tokenizer.model_max_length = options.max_tokens or min(PAPER_TOKENS, limit)
    recipe = replace(
        PAPER,
        epochs=options.epochs or PAPER.epochs,
        learning_rate=options.learning_rate or default_learning_rate(source.config),
        batch_size=options.batch_size or PAPER.batch_size,
        seed=options.seed,
    )
    torch.manual_seed(options.seed % 2**63)
    model = _with_new_head(source, examples.log_odds())
    fine_tune(model, Tokenizer(tokenizer, tokenizer.model_max_length), examples, recipe, folder)
    with saving(folder), quiet_transformers():
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    # safetensors lets only the owner read its files, which would keep the model from a colleague.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def default_learning_rate(config: Any) -> float:
    """The paper's rate from BERT-base upward, rising as the model shrinks to 1e-3 at two layers of 128."""
    shrinkage = max(1.0, BASE_SIZE / (config.num_hidden_layers * config.hidden_size))
    return float(min(1e-3, PAPER.learning_rate * shrinkage**1.1))


def _with_new_head(source: Pretrained, log_odds: NDArray[np.float32]) -> Any:
    source.config.num_labels = len(log_odds)
    source.config.problem_type = "multi_label_classification"
    model = source.model(AutoModelForSequenceClassification, new_head=True)
    output = [layer for layer in model.modules() if isinstance(layer, torch.nn.Linear)][-1]
    # Starting at the labels' log-odds, the encoder need not be bent to learn that most labels are rare.
    with torch.no_grad():
        output.weight.normal_(std=0.02)
        if output.bias is not None:
            output.bias.copy_(torch.from_numpy(log_odds))
    return model
