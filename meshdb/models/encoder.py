"""The one path from texts to a model's outputs, which embedding and prediction share."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from meshdb.errors import ModelError
from meshdb.models.devices import is_out_of_memory
from meshdb.models.tokens import Tokenizer, Tokens

log = logging.getLogger(__name__)

# Takes texts sorted longest first, and gives a row for each.
Network = Callable[[Tokens], Tensor]

BATCH_TOKENS = {"cpu": 2048, "mps": 8192, "cuda": 65_536}
CHUNK_TEXTS = 4096


def run_padded(model: Any, tokens: Tokens, pad_id: int) -> tuple[Any, Tensor]:
    """The output of plain transformers, and the mask of the real tokens in it."""
    ids, mask = (torch.from_numpy(array).to(model.device) for array in tokens.padded(pad_id, tokens.lengths.max()))
    return model(input_ids=ids, attention_mask=mask.long()), mask


class Encoder:
    """Tokenises the next chunk of texts while the network runs on this one, in batches of like length."""

    def __init__(self, tokenizer: Tokenizer, network: Network, width: int, device: torch.device) -> None:
        self.tokenizer, self.network, self.width = tokenizer, network, width
        self.batch_tokens = BATCH_TOKENS[device.type]

    @torch.inference_mode()
    def encode(self, texts: pa.Array) -> NDArray[np.float32]:
        outputs = np.empty((len(texts), self.width), dtype=np.float32)
        done = 0
        for tokens in self._tokenise_ahead(texts):
            order = np.argsort(-tokens.lengths, kind="stable")
            outputs[done + order] = torch.cat(list(self._run(tokens, order))).float().cpu().numpy()
            done += len(tokens)
        return outputs

    def _tokenise_ahead(self, texts: pa.Array) -> Iterator[Tokens]:
        with ThreadPoolExecutor(1) as pool:
            pending = []
            for start in range(0, len(texts), CHUNK_TEXTS):
                pending.append(pool.submit(self.tokenizer, texts.slice(start, CHUNK_TEXTS)))
                if len(pending) > 1:
                    yield pending.pop(0).result()
            yield from (chunk.result() for chunk in pending)

    def _run(self, tokens: Tokens, order: NDArray[np.intp]) -> Iterator[Tensor]:
        while len(order):
            longest = int(tokens.lengths[order[0]])
            rows = order[: max(1, self.batch_tokens // longest)]
            try:
                yield self.network(tokens.take(rows))
                order = order[len(rows) :]
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(rows) == 1:
                    raise ModelError("the GPU has no memory for one text; free some, or use a smaller model") from error
                self.batch_tokens = len(rows) * longest // 2
                log.info("Out of GPU memory; carrying on with batches of %d tokens", self.batch_tokens)
