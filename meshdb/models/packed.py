"""BERT's forward pass over texts laid end to end, so that no work goes into padding."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention.varlen import varlen_attn

from meshdb.models.devices import has_bfloat16, to_device
from meshdb.models.tokens import Tokens

# Takes queries, keys and values, each of shape (tokens, heads, head size).
Attention = Callable[[Tensor, Tensor, Tensor], Tensor]


def can_pack(model: Any) -> bool:
    config, device = model.config, model.device
    if config.model_type != "bert" or config.is_decoder or config.hidden_act != "gelu":
        return False
    head_size = config.hidden_size // config.num_attention_heads
    # FlashAttention needs the same GPUs as bf16 does: Ampere or later.
    return device.type == "cpu" or (has_bfloat16(device) and head_size % 8 == 0 and head_size <= 256)


class PackedBert:
    """Runs a transformers BertModel: in fp16 on a GPU, and on a CPU in bf16 where that is native, else in fp32."""

    def __init__(self, bert: Any) -> None:
        self.device = bert.device
        self.dtype = torch.bfloat16 if has_bfloat16(self.device) else torch.float32
        if self.device.type == "cuda":
            self.dtype = torch.float16
        parts = bert.embeddings
        self.words = parts.word_embeddings.weight.detach().to(self.dtype)
        self.places = (parts.position_embeddings.weight + parts.token_type_embeddings.weight[0]).detach().to(self.dtype)
        self.norm = _layer_norm(parts.LayerNorm, self.dtype)
        self.layers = [_Layer(layer, bert.config.num_attention_heads, self.dtype) for layer in bert.encoder.layer]

    def __call__(self, tokens: Tokens, first_only: bool = False) -> Tensor:
        """A vector for each token or, sparing most of the last layer's work, for each text's first token."""
        offsets = to_device(tokens.offsets.astype(np.int32), self.device)
        hidden = functional.embedding(to_device(tokens.ids, self.device), self.words)
        hidden = self.norm(hidden.add_(functional.embedding(to_device(tokens.positions(), self.device), self.places)))
        attention = _flash_attention(tokens, offsets) if hidden.is_cuda else _equal_length_attention(tokens)
        for layer in self.layers:
            hidden = layer(hidden, attention, offsets[:-1] if first_only and layer is self.layers[-1] else slice(None))
        return hidden


class _Layer:
    def __init__(self, layer: Any, heads: int, dtype: torch.dtype) -> None:
        attention = layer.attention
        self.heads = heads
        self.qkv = _linear([attention.self.query, attention.self.key, attention.self.value], dtype)
        self.mix = _linear([attention.output.dense], dtype)
        self.mix_norm = _layer_norm(attention.output.LayerNorm, dtype)
        self.expand = _linear([layer.intermediate.dense], dtype, gelu=True)
        self.reduce = _linear([layer.output.dense], dtype)
        self.reduce_norm = _layer_norm(layer.output.LayerNorm, dtype)

    def __call__(self, hidden: Tensor, attention: Attention, wanted: Tensor | slice) -> Tensor:
        context = attention(*self.qkv(hidden).view(len(hidden), 3, self.heads, -1).unbind(1)).flatten(1)
        hidden = self.mix_norm(self.mix(context[wanted]).add_(hidden[wanted]))
        return self.reduce_norm(self.reduce(self.expand(hidden)).add_(hidden))


def _linear(parts: list[nn.Linear], dtype: torch.dtype, gelu: bool = False) -> Callable[[Tensor], Tensor]:
    """The given layers side by side in one product, by the fastest kernel for the device and precision."""
    weight = torch.cat([part.weight.detach().to(dtype) for part in parts])
    bias = torch.cat([part.bias.detach().to(dtype) for part in parts])
    if dtype == torch.bfloat16:
        # oneDNN would otherwise rearrange the weights for the CPU's matrix units on every call.
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, None)
        after, form = ("gelu", "none") if gelu else ("none", "")
        return lambda inputs: torch.ops.mkldnn._linear_pointwise(inputs, packed, bias, after, [], form)
    if not gelu:
        return lambda inputs: functional.linear(inputs, weight, bias)
    # On a GPU the product's own kernel applies GELU, in its tanh form, which is within 0.0005 of the exact one.
    return lambda inputs: torch._addmm_activation(bias, inputs, weight.T, use_gelu=True)


def _layer_norm(norm: nn.LayerNorm, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    # A CPU takes these in fp32 beside bf16 inputs. Rounded, their error would be the same in every token, and add up.
    kept = dtype if norm.weight.is_cuda else torch.float32
    weight, bias = norm.weight.detach().to(kept), norm.bias.detach().to(kept)
    return lambda inputs: functional.layer_norm(inputs, weight.shape, weight, bias, norm.eps)


def _flash_attention(tokens: Tokens, offsets: Tensor) -> Attention:
    longest = int(tokens.lengths.max())

    def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        return torch.as_tensor(varlen_attn(query, key, value, offsets, offsets, longest, longest))

    return attend


def _equal_length_attention(tokens: Tokens) -> Attention:
    """Texts come sorted, so those of one length are adjacent and attend as a batch that needs no mask."""
    runs = [(len(list(texts)), length) for length, texts in groupby(tokens.lengths.tolist())]
    sizes = [count * length for count, length in runs]

    def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        contexts = []
        for shape, *parts in zip(runs, *(torch.split(part, sizes) for part in (query, key, value)), strict=True):
            batch = [part.unflatten(0, shape).transpose(1, 2) for part in parts]
            contexts.append(functional.scaled_dot_product_attention(*batch).transpose(1, 2).flatten(0, 1))
        return torch.cat(contexts)

    return attend
