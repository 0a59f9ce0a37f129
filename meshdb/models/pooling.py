"""From token vectors to a sentence's vector: their mean, or what a sentence-transformers model prescribes."""

from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from meshdb.errors import ModelError
from meshdb.models.pretrained import Pretrained

# Older configurations have a flag for each mode. Several modes are concatenated in this order.
MODE_FLAGS = {
    "cls": "pooling_mode_cls_token",
    "max": "pooling_mode_max_tokens",
    "mean": "pooling_mode_mean_tokens",
    "mean_sqrt_len_tokens": "pooling_mode_mean_sqrt_len_tokens",
    "weightedmean": "pooling_mode_weightedmean_tokens",
    "lasttoken": "pooling_mode_lasttoken",
}
ACTIVATIONS = {kind.__name__: kind for kind in (nn.Identity, nn.Tanh, nn.ReLU, nn.GELU, nn.Sigmoid, nn.SiLU)}


class Normalize(nn.Module):
    def forward(self, vectors: Tensor) -> Tensor:
        return nn.functional.normalize(vectors)


class Pooling(nn.Module):
    def __init__(self, source: Pretrained, prompted: bool) -> None:
        super().__init__()
        self.prompted = prompted
        self.modes = ["mean"]
        self.dimension: int = source.config.hidden_size
        self.layers = nn.Sequential()
        with source.loading():
            for module in source.json("modules.json"):
                self._add(source, module["type"].rpartition(".")[2], module["path"])
        if not self.layers or not isinstance(self.layers[-1], Normalize):
            self.layers.append(Normalize())

    def _add(self, source: Pretrained, kind: str, path: str) -> None:
        if kind == "Pooling":
            config = source.json(f"{path}/config.json")
            modes = config.get("pooling_mode") or [mode for mode, flag in MODE_FLAGS.items() if config.get(flag)]
            self.modes = [modes] if isinstance(modes, str) else modes
            if not self.modes or not set(self.modes) <= set(MODE_FLAGS):
                raise _unsupported(source, f"the pooling {self.modes}")
            if self.prompted and not config.get("include_prompt", True):
                raise _unsupported(source, "a prompt that its pooling leaves out")
            self.dimension *= len(self.modes)
        elif kind == "Dense":
            self._add_dense(source, path, source.json(f"{path}/config.json"))
        elif kind == "Normalize":
            self.layers.append(Normalize())
        elif kind != "Transformer" or path:
            raise _unsupported(source, f"a {kind} module in {path!r}")

    def _add_dense(self, source: Pretrained, path: str, config: dict[str, Any]) -> None:
        activation = config.get("activation_function", "Tanh").rpartition(".")[2]
        on_sentences = config.get("module_input_name", "sentence_embedding") == "sentence_embedding"
        if activation not in ACTIVATIONS or config.get("use_residual") or not on_sentences:
            raise _unsupported(source, f"the Dense module in {path!r}")
        if file := source.file(f"{path}/model.safetensors"):
            weights = load_file(file)
        elif file := source.file(f"{path}/pytorch_model.bin"):
            weights = torch.load(file, map_location="cpu", weights_only=True)
        else:
            raise FileNotFoundError(f"{path} holds no weights")
        linear = nn.Linear(self.dimension, config["out_features"], bias="linear.bias" in weights)
        linear.load_state_dict({name.removeprefix("linear."): value for name, value in weights.items()})
        self.layers.extend([linear, ACTIVATIONS[activation]()])
        self.dimension = linear.out_features

    def forward(self, hidden: Tensor, offsets: Tensor) -> Tensor:
        """`hidden` has a row for each token; text i has those from offsets[i] to offsets[i + 1]."""
        pooled: Tensor = self.layers(torch.cat([_pool(mode, hidden.float(), offsets) for mode in self.modes], dim=1))
        return pooled


def _pool(mode: str, hidden: Tensor, offsets: Tensor) -> Tensor:
    if mode in ("cls", "lasttoken"):
        return hidden[offsets[:-1] if mode == "cls" else offsets[1:] - 1]
    lengths = offsets.diff()
    tokens = torch.arange(len(hidden), device=hidden.device, dtype=offsets.dtype)
    if mode == "weightedmean":
        weights = 1 + tokens - offsets[:-1].repeat_interleave(lengths, output_size=len(hidden))
        hidden = hidden * weights[:, None]
        lengths = lengths * (lengths + 1) // 2
    reduced = nn.functional.embedding_bag(tokens, hidden, offsets[:-1], mode="max" if mode == "max" else "sum")
    if mode == "max":
        return reduced
    return reduced / (lengths.sqrt() if mode == "mean_sqrt_len_tokens" else lengths)[:, None]


def _unsupported(source: Pretrained, part: str) -> ModelError:
    return ModelError(f"the model {source.name} uses {part}, which meshdb cannot run; choose another encoder")
