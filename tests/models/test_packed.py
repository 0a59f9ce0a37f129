from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
import torch
from transformers import AutoModel

from meshdb.models import packed
from meshdb.models.packed import PackedBert, can_pack
from meshdb.models.pretrained import Pretrained
from meshdb.models.tokenizer import Tokenizer
from tests.models.synthetic import SENTENCES, bert_tokenizer, token_vectors

TOKENS = Tokenizer(bert_tokenizer(), 64)(pa.array(SENTENCES))


def assert_matches_transformers(folder):
    model = Pretrained(folder).model(AutoModel)
    if not can_pack(model):
        pytest.skip("this GPU runs plain transformers")
    bert, expected = PackedBert(model), token_vectors(folder, SENTENCES)
    tolerance = 1e-4 if bert.dtype == torch.float32 else 0.15
    np.testing.assert_allclose(bert(TOKENS).float().cpu(), np.concatenate(expected), atol=tolerance)
    firsts = [rows[0] for rows in expected]
    np.testing.assert_allclose(bert(TOKENS, first_only=True).float().cpu(), firsts, atol=tolerance)


def test_each_tokens_vector_is_that_of_transformers(noisy):
    assert_matches_transformers(noisy)


def test_flash_attention_is_given_each_texts_bounds(noisy, monkeypatch):
    def by_definition(query, key, value, query_bounds, key_bounds, longest_query, longest_key):
        assert query_bounds.dtype == torch.int32
        assert torch.equal(query_bounds, key_bounds)
        assert longest_query == longest_key == query_bounds.diff().max()
        contexts = []
        for text in (slice(*bounds) for bounds in pairwise(query_bounds.tolist())):
            weights = torch.einsum("qhd,khd->hqk", query[text], key[text]) / query.shape[-1] ** 0.5
            contexts.append(torch.einsum("hqk,khd->qhd", weights.softmax(-1), value[text]))
        return torch.cat(contexts)

    offsets = torch.tensor(TOKENS.offsets, dtype=torch.int32)
    monkeypatch.setattr(packed, "varlen_attn", by_definition)
    monkeypatch.setattr(packed, "_equal_length_attention", lambda tokens: packed._flash_attention(tokens, offsets))
    assert_matches_transformers(noisy)
