"""Sentence embeddings from any Hugging Face encoder."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
import xxhash
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForTextEncoding

from meshdb.models.devices import to_device
from meshdb.models.encoder import Encoder, run_padded
from meshdb.models.options import DEFAULT_EMBEDDING_ENCODER
from meshdb.models.packed import PackedBert, can_pack
from meshdb.models.pooling import Pooling
from meshdb.models.pretrained import Pretrained
from meshdb.models.tokenizer import Tokenizer
from meshdb.models.tokens import Tokens

# Shows in its token ids whether a tokenizer folds case or accents.
TOKENIZER_PROBE = "The Sjögren Syndrome of mRNA, in 12 Cells."


class Embedder:
    def __init__(self, name_or_folder: str | Path = DEFAULT_EMBEDDING_ENCODER) -> None:
        source = Pretrained(name_or_folder)
        with source.loading():
            settings = source.json("sentence_bert_config.json")
            prompting = source.json("config_sentence_transformers.json")
        self._prompt = (prompting.get("prompts") or {}).get(prompting.get("default_prompt_name")) or ""
        tokenizer = source.tokenizer()
        self._lower_case = bool(settings.get("do_lower_case"))
        self._tokenizer = Tokenizer(tokenizer, settings.get("max_seq_length") or source.token_limit(tokenizer))
        auto_class = AutoModelForTextEncoding if source.config.is_encoder_decoder else AutoModel
        self._model = source.model(auto_class, new_head=True)
        self._device = self._model.device
        self._pooling = Pooling(source, prompted=bool(self._prompt)).to(self._device)
        self.dimension = self._pooling.dimension
        fast = partial(self._packed, PackedBert(self._model)) if can_pack(self._model) else None
        self._encoder = Encoder(self._tokenizer, self._plain, fast, self.dimension, self._device)

    def embed(self, sentences: Sequence[str] | pa.Array) -> NDArray[np.float32]:
        """A unit-length vector for each sentence, in the order given."""
        column = sentences if isinstance(sentences, pa.Array | pa.ChunkedArray) else pa.array(sentences, pa.string())
        texts = pa.chunked_array(column).cast(pa.large_string()).combine_chunks().fill_null("")
        if self._prompt:
            texts = pc.utf8_replace_slice(texts, 0, 0, self._prompt)
        return self._encoder.encode(pc.utf8_lower(texts) if self._lower_case else texts)

    @cached_property
    def identity(self) -> str:
        """A hash of what decides the vectors: weights, tokenizer and pooling, but not the model's name or place."""
        vocabulary = sorted(self._tokenizer.pretrained.get_vocab().items())
        probe = self._tokenizer(pa.array([TOKENIZER_PROBE], pa.large_string())).ids.tolist()
        pooling = self._pooling.modes, [type(layer).__name__ for layer in self._pooling.layers]
        digest = xxhash.xxh3_64(
            ascii((vocabulary, probe, self._prompt, self._lower_case, self._tokenizer.max_tokens, pooling)).encode()
        )
        # The pooler is not used, and is random where the files lack it. Sorting by hash ignores the weights' names.
        weights = [value for name, value in self._model.named_parameters() if "pooler." not in name]
        weights += self._pooling.parameters()
        for part in sorted(xxhash.xxh3_64_digest(value.detach().cpu().contiguous().numpy().data) for value in weights):
            digest.update(part)
        return digest.hexdigest()

    def _plain(self, tokens: Tokens) -> torch.Tensor:
        output, mask = run_padded(self._model, tokens, self._tokenizer.pad_id)
        return self._pooling.forward(output.last_hidden_state[mask], to_device(tokens.offsets, self._device))

    def _packed(self, bert: PackedBert, tokens: Tokens) -> torch.Tensor:
        return self._pooling.forward(bert(tokens), to_device(tokens.offsets, self._device))


def load_embedder(name: str) -> Embedder:
    """Kept between calls, unless a folder's files have changed."""
    files = sorted(Path(name).rglob("*")) if Path(name).is_dir() else []
    return _embedder(name, tuple(file.stat().st_mtime_ns for file in files if file.is_file()))


@lru_cache(2)
def _embedder(name: str, modified: tuple[int, ...]) -> Embedder:
    return Embedder(name)
