"""One optimiser step in mixed precision, replayed as a CUDA graph where it can be."""

import logging
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meshdb.errors import ModelError
from meshdb.models.devices import has_bfloat16, is_out_of_memory, to_device
from meshdb.models.tokenizer import Tokenizer
from meshdb.models.tokens import Tokens

log = logging.getLogger(__name__)

GRAPH_WIDTHS = 4


class Stepper:
    """At a batch of 16 a GPU waits on Python for most of a step. A graph launches the whole step at once."""

    def __init__(self, model: Any, tokenizer: Tokenizer, batch_size: int) -> None:
        self.model, self.tokenizer, self.batch_size = model, tokenizer, batch_size
        self.device = model.device
        cuda, bfloat16 = self.device.type == "cuda", has_bfloat16(self.device)
        self.dtype = torch.bfloat16 if bfloat16 else torch.float16 if cuda else None
        self.scaler = torch.amp.GradScaler("cuda", enabled=self.dtype == torch.float16)
        # A graph cannot follow a decision that depends on the data, and BERT's forward pass makes none.
        self.is_bert = model.config.model_type == "bert" and not model.config.is_decoder
        self.uses_graphs = cuda and bfloat16 and self.is_bert
        self.graphs: dict[int, tuple[torch.cuda.CUDAGraph, list[Tensor]]] = {}
        self.rows_at_once = batch_size
        rate = torch.zeros((), device=self.device) if self.uses_graphs else 0.0
        self.optimizer = torch.optim.AdamW(model.parameters(), rate, fused=True)

    def step(self, tokens: Tokens, targets: NDArray[np.bool_], rate: float) -> None:
        settings = self.optimizer.param_groups[0]
        settings["lr"] = settings["lr"].fill_(rate) if self.uses_graphs else rate
        while True:
            try:
                return self._step(tokens, targets)
            except RuntimeError as error:
                if is_out_of_memory(error):
                    self._use_less_memory(error)
                elif self.uses_graphs:
                    log.warning("CUDA graphs failed (%s); training carries on without them", str(error).splitlines()[0])
                    self._stop_using_graphs()
                else:
                    raise

    def state(self) -> dict[str, Tensor]:
        """All that a step changes, not copied."""
        tensors = {}
        for name, weight in self.model.named_parameters():
            tensors[name] = weight.detach()
            tensors |= {f"{name}:{key}": value for key, value in self.optimizer.state.get(weight, {}).items()}
        scaling = {name: getattr(self.scaler, name, None) for name in ("_scale", "_growth_tracker")}  # with fp16 only
        return tensors | {name: value for name, value in scaling.items() if value is not None}

    def forget(self) -> None:
        """Return the optimiser to its state before the first step."""
        for moments in self.optimizer.state.values():
            for tensor in moments.values():
                tensor.zero_()

    def _step(self, tokens: Tokens, targets: NDArray[np.bool_]) -> None:
        width = int(tokens.lengths.max())
        # The first step runs directly, since it creates the optimiser's state.
        replay = self.uses_graphs and len(tokens) == self.batch_size and bool(self.optimizer.state)
        if replay:
            unit = -(-self.tokenizer.max_tokens // GRAPH_WIDTHS)
            width = min(-(-width // unit) * unit, self.tokenizer.max_tokens)
        batch = [to_device(array, self.device) for array in (*tokens.padded(self.tokenizer.pad_id, width), targets)]
        if not replay:
            self._learn(batch)
            return
        if width not in self.graphs:
            self.graphs[width] = self._record(batch), batch
        graph, inputs = self.graphs[width]
        for fixed, given in zip(inputs, batch, strict=True):
            fixed.copy_(given)
        graph.replay()

    def _record(self, batch: list[Tensor]) -> torch.cuda.CUDAGraph:
        # Libraries set themselves up for a shape on first use, which must not be recorded nor use up random numbers.
        stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        stream.wait_stream(torch.cuda.current_stream())
        with torch.random.fork_rng([self.device]), torch.cuda.stream(stream):
            self._find_gradients(batch)
            self.optimizer.zero_grad()
        graph = torch.cuda.CUDAGraph()
        shared_memory = next((other.pool() for other, _ in self.graphs.values()), None)
        # The fused step is the same either way, but torch warns of a capturable one that is run directly.
        self.optimizer.param_groups[0]["capturable"] = True
        with torch.cuda.graph(graph, shared_memory, stream):
            self._learn(batch)
        self.optimizer.param_groups[0]["capturable"] = False
        return graph

    def _learn(self, batch: list[Tensor]) -> None:
        self._find_gradients(batch)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()

    def _find_gradients(self, batch: list[Tensor]) -> None:
        for ids, mask, targets in zip(*(torch.split(tensor, self.rows_at_once) for tensor in batch), strict=True):
            # transformers would look into a mask of two dimensions, which a graph cannot do.
            mask = mask[:, None, None] if self.is_bert else mask.long()
            with torch.autocast(self.device.type, self.dtype, enabled=self.dtype is not None, cache_enabled=False):
                logits = self.model(input_ids=ids, attention_mask=mask, return_dict=True).logits
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits.float(), targets.float())
            torch.autograd.backward(self.scaler.scale(loss * (len(ids) / len(batch[0]))))

    def _stop_using_graphs(self) -> None:
        self.optimizer.zero_grad()
        self.optimizer.param_groups[0]["capturable"] = False
        self.graphs.clear()
        self.uses_graphs = False

    def _use_less_memory(self, error: RuntimeError) -> None:
        """Sum the gradients of smaller parts, so that the batch size, and with it the result, stays what it was."""
        if self.rows_at_once == 1 and not self.uses_graphs:
            raise ModelError(
                "the GPU has no memory to train on one article; free some, lower max tokens or use a smaller encoder"
            ) from error
        if any("exp_avg_sq" not in moments for moments in self.optimizer.state.values()):
            self.optimizer.state.clear()  # memory ran out while the first step was creating it
        self._stop_using_graphs()
        self.rows_at_once = -(-self.rows_at_once // 2)
        log.info("Out of GPU memory; carrying on with %d articles at a time", self.rows_at_once)
