"""The one path from texts to a model's outputs, which embedding and prediction share."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from meshdb.errors import ModelError
from meshdb.models.devices import is_out_of_memory, to_device
from meshdb.models.tokenizer import Tokenizer
from meshdb.models.tokens import Tokens

log = logging.getLogger(__name__)

Item = TypeVar("Item")
# Gives a row for each text, fastest when they are sorted by length.
Network = Callable[[Tokens], Tensor]

BATCH_TOKENS = {"cpu": 2048, "mps": 8192, "cuda": 65_536}
CHUNK_BYTES = 1 << 20
PROBES = ["Serum ferritin fell by 12% in the treated patients.", "Obesity"]
TOLERANCE = 0.0447  # the distance between two unit vectors whose cosine is 0.999


def run_padded(model: Any, tokens: Tokens, pad_id: int) -> tuple[Any, Tensor]:
    """The output of plain transformers, and the mask of the real tokens in it."""
    ids, mask = (to_device(array, model.device) for array in tokens.padded(pad_id, tokens.lengths.max()))
    return model(input_ids=ids, attention_mask=mask.long(), return_dict=True), mask


class Encoder:
    """Runs a network over texts in batches of like length.

    `plain` is the model as transformers runs it, in fp32. `fast` gives the same to within rounding; without
    one, a CUDA GPU runs `plain` in mixed precision. While the network runs on one chunk of texts, the next is
    tokenised and the last is copied out.
    """

    def __init__(
        self, tokenizer: Tokenizer, plain: Network, fast: Network | None, width: int, device: torch.device
    ) -> None:
        self.tokenizer, self.plain, self.width, self.device = tokenizer, plain, width, device
        self.network = fast or (torch.autocast("cuda", torch.float16)(plain) if device.type == "cuda" else plain)
        self.batch_tokens = BATCH_TOKENS[device.type]
        if self.network is not plain and (fault := self._find_fault()):
            log.warning("Running the model in fp32 with plain transformers, since its fast path %s", fault)
            self.network = plain

    @torch.inference_mode()
    def _find_fault(self) -> str | None:
        """Whether a kernel exists, and how much rounding costs, depend on the hardware and the weights."""
        tokens = self.tokenizer(pa.array(PROBES))
        expected = self.plain(tokens).float()
        try:
            errors = (self.network(tokens).float() - expected).norm(dim=1)
        except RuntimeError as error:
            return f"fails on this hardware: {error}"
        return None if (errors <= TOLERANCE * expected.norm(dim=1)).all() else "is not exact enough"

    @torch.inference_mode()
    def encode(self, texts: pa.Array) -> NDArray[np.float32]:
        outputs = np.empty((len(texts), self.width), dtype=np.float32)
        size = max(1, CHUNK_BYTES * len(texts) // max(1, texts.nbytes))
        starts = range(0, len(texts), size)
        with ThreadPoolExecutor(1) as pool:
            tokenising = _one_ahead(pool.submit(self.tokenizer, texts.slice(start, size)) for start in starts)
            running = _one_ahead(self._start(chunk.result()) for chunk in tokenising)
            finite = True
            for start, finish in zip(starts, running, strict=True):
                outputs[start : start + size] = finish()
                finite = finite and bool(np.isfinite(outputs[start : start + size]).all())
        if finite:
            return outputs
        if self.network is self.plain:
            raise ModelError("the model gives numbers that are not finite; its weights are damaged, so replace it")
        log.info("The model overflows in half precision; carrying on in full precision")
        self.network = self.plain
        return self.encode(texts)

    def _start(self, tokens: Tokens) -> Callable[[], NDArray[np.float32]]:
        """Queue a chunk's work on the device, and return the function that waits for its rows."""
        order = np.argsort(-tokens.lengths, kind="stable")
        rows = torch.cat(list(self._run(tokens, order))).float()[to_device(np.argsort(order), self.device)]
        if self.device.type != "cuda":
            return rows.cpu().numpy
        rows = rows.to("cpu", non_blocking=True)
        copied = torch.cuda.current_stream().record_event()

        def finish() -> NDArray[np.float32]:
            copied.synchronize()
            return rows.numpy()

        return finish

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


def _one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, each given only once the next has been made."""
    waiting = list(islice(items, 1))
    for item in items:
        waiting.append(item)
        yield waiting.pop(0)
    yield from waiting
