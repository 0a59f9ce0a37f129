"""Load a Hugging Face model, by name or from a folder, without running any code of its own."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.utils.tqdm import are_progress_bars_disabled, enable_progress_bars
from safetensors import SafetensorError
from transformers.utils.hub import cached_file

from meshdb.errors import ModelError
from meshdb.models.devices import best_device

# For a model without safetensors, transformers would otherwise ask a public service to convert it.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide load reports and their progress bars, and then put the caller's settings back."""
    settings: Any = transformers.logging
    verbosity, bars = settings.get_verbosity(), settings.is_progress_bar_enabled()
    downloads_hidden = are_progress_bars_disabled()
    settings.set_verbosity(settings.CRITICAL)
    settings.disable_progress_bar()
    if not downloads_hidden:
        enable_progress_bars()
    try:
        yield
    finally:
        settings.set_verbosity(verbosity)
        if bars:
            settings.enable_progress_bar()


class Pretrained:
    """The files of one model."""

    def __init__(self, name_or_folder: str | Path) -> None:
        self.name = os.path.expanduser(name_or_folder)  # noqa: PTH111 (Path would respell a name on Windows)
        with self.loading():
            self.config = transformers.AutoConfig.from_pretrained(self.name, trust_remote_code=False)
        # A configuration can name an attention kernel for transformers to download and run.
        self.config._attn_implementation = None

    @contextmanager
    def loading(self) -> Iterator[None]:
        try:
            with quiet_transformers():
                yield
        except ModelError:
            raise
        except Exception as error:  # the hub, torch, tokenizers and safetensors each have errors of their own
            raise ModelError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        if "trust_remote_code" in str(error):
            return f"the model {self.name} needs code of its own, which meshdb never runs; choose another encoder"
        if isinstance(error, OSError) and not Path(self.name).is_dir():
            return (
                f"the model {self.name} is not a folder and could not be downloaded from Hugging Face; "
                "check its name and your connection, or give a folder that holds it"
            )
        cause = "its weights are damaged" if isinstance(error, SafetensorError) else str(error).strip().split("\n")[0]
        return f"the model {self.name} cannot be loaded: {cause}\nCheck its files, or choose another encoder."

    def file(self, name: str) -> Path | None:
        found = cached_file(self.name, name, _raise_exceptions_for_missing_entries=False)
        return Path(found) if found else None

    def json(self, name: str) -> Any:
        """The content of a JSON file; empty where the model has no such file."""
        path = self.file(name)
        return json.loads(path.read_bytes()) if path else {}

    def tokenizer(self) -> Any:
        with self.loading():
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
            vocabulary = tokenizer.get_vocab().keys() - set(tokenizer.all_special_tokens)
            if not vocabulary:
                raise ModelError(f"the model {self.name} has no vocabulary; add its tokenizer.json or vocab.txt")
            # BERT's tokenizer lower-cases unless told not to, and several cased models do not tell it.
            cased = sum(token != token.lower() for token in vocabulary) > len(vocabulary) / 100
            unstated = "do_lower_case" not in self.json("tokenizer_config.json")
            if cased and unstated and getattr(tokenizer, "do_lower_case", False):
                return transformers.AutoTokenizer.from_pretrained(
                    self.name, trust_remote_code=False, do_lower_case=False
                )
            return tokenizer

    def model(self, auto_class: Any, new_head: bool = False) -> Any:
        """The model in fp32 on the best device. With `new_head`, its files may lack the layers above the encoder."""
        with self.loading():
            model, report = auto_class.from_pretrained(
                self.name,
                config=self.config,
                dtype=torch.float32,
                trust_remote_code=False,
                weights_only=True,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
            )
        random = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
        if new_head:
            encoder = "" if model.base_model is model else f"{model.base_model_prefix}."
            random = {key for key in random if key.startswith(encoder) and "pooler." not in key}
        if random:
            raise ModelError(f"the model {self.name} lacks weights such as {min(random)}; check its files")
        with self.loading():
            return model.to(best_device()).eval()

    def token_limit(self, tokenizer: Any) -> int:
        positions = getattr(self.config, "max_position_embeddings", 0)
        if positions % 64 == 2:  # RoBERTa and its kin count two reserved positions, as in 514
            positions -= 2
        return int(min(tokenizer.model_max_length, positions if positions > 0 else 512))
