"""From texts to token ids."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import tokenizers

from meshdb.models.tokens import Tokens

REMEMBERED_WORDS = 500_000


class Tokenizer:
    """Gives the ids that the transformers tokenizer `pretrained` gives, cut at `max_tokens`."""

    def __init__(self, pretrained: Any, max_tokens: int) -> None:
        self.pretrained, self.max_tokens = pretrained, max_tokens
        self.pad_id: int = pretrained.pad_token_id or 0
        self._by_word = _WordTokenizer(pretrained) if _reads_word_by_word(pretrained) else None

    def __call__(self, texts: pa.Array) -> Tokens:
        if self._by_word:
            return self._by_word(texts, self.max_tokens)
        encoded = self.pretrained(
            texts.to_pylist(),
            truncation=True,
            max_length=self.max_tokens,
            return_attention_mask=False,
            return_token_type_ids=False,
        )
        # A tokenizer that adds no tokens of its own leaves an empty text with nothing to encode.
        return Tokens.from_lists([ids or [self.pad_id] for ids in encoded["input_ids"]])


def _reads_word_by_word(pretrained: Any) -> bool:
    """Whether this is BERT's tokenizer, in which nothing reaches across a space."""
    backend = getattr(pretrained, "backend_tokenizer", None)
    return (
        backend is not None
        and isinstance(backend.normalizer, tokenizers.normalizers.BertNormalizer)
        and isinstance(backend.pre_tokenizer, tokenizers.pre_tokenizers.BertPreTokenizer)
        and not any(character.isspace() for token in pretrained.get_added_vocab() for character in token)
        and pretrained.truncation_side == "right"
        and pretrained("")["input_ids"] == [pretrained.cls_token_id, pretrained.sep_token_id]
    )


class _WordTokenizer:
    """Tokenises each distinct word once, and puts the texts together from those with array operations."""

    def __init__(self, pretrained: Any) -> None:
        self._backend = tokenizers.Tokenizer.from_str(pretrained.backend_tokenizer.to_str())
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = pretrained.split_special_tokens
        self._first, self._last = pretrained.cls_token_id, pretrained.sep_token_id
        self._known: dict[str, tuple[int, ...]] = {}

    def __call__(self, texts: pa.Array, max_tokens: int) -> Tokens:
        words = pc.split_pattern(texts, " ")
        # Nearly every word gives a token or more, so the later words of a long text are seldom needed.
        tokens = self._joined(pc.list_slice(words, 0, max_tokens), max_tokens)
        is_short = (tokens.lengths < max_tokens) & (pc.list_value_length(words).to_numpy() > max_tokens)
        return self._joined(words, max_tokens) if is_short.any() else tokens

    def _joined(self, words: pa.ListArray, max_tokens: int) -> Tokens:
        coded = words.flatten().dictionary_encode()
        pieces = self._pieces(coded.dictionary.to_pylist()).take(coded.indices.to_numpy())
        bounds = pieces.offsets[words.offsets.to_numpy()]
        lengths = np.minimum(np.diff(bounds) + 2, max_tokens)
        tokens = Tokens(np.empty(lengths.sum(), dtype=np.int32), lengths)
        # Each text takes one piece too many at either end, which [CLS] and [SEP] then replace.
        tokens.ids[:] = np.pad(pieces.ids, 1)[np.repeat(bounds[:-1], lengths) + tokens.positions()]
        tokens.ids[tokens.offsets[:-1]] = self._first
        tokens.ids[tokens.offsets[1:] - 1] = self._last
        return tokens

    def _pieces(self, words: list[str]) -> Tokens:
        if len(self._known) > REMEMBERED_WORDS:
            self._known = {}
        known = self._known  # another thread may start a new one meanwhile
        new = [word for word in words if word not in known]
        encodings = self._backend.encode_batch_fast(new, add_special_tokens=False)
        known.update(zip(new, (tuple(encoding.ids) for encoding in encodings), strict=True))
        return Tokens.from_lists([known[word] for word in words])
