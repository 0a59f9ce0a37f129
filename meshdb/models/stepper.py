"""One optimiser step."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meshdb.models.devices import has_bfloat16
from meshdb.models.tokens import Tokens


class Stepper:
    def __init__(self, model: Any, pad_id: int) -> None:
        self.model, self.pad_id = model, pad_id
        self.optimizer = torch.optim.AdamW(model.parameters(), fused=True)

    def step(self, tokens: Tokens, targets: NDArray[np.bool_], rate: float, seed: int) -> None:
        device = self.model.device
        torch.manual_seed(seed)
        ids, mask = (torch.from_numpy(array).to(device) for array in tokens.padded(self.pad_id, tokens.lengths.max()))
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.zero_grad()
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            logits = self.model(input_ids=ids, attention_mask=mask.long()).logits
        loss: Any = torch.nn.functional.binary_cross_entropy_with_logits(
            logits.float(), torch.from_numpy(targets).to(device).float()
        )
        loss.backward()
        self.optimizer.step()

    def state(self) -> dict[str, Tensor]:
        """The weights and the optimiser's moments, not copied."""
        tensors = {}
        for name, weight in self.model.named_parameters():
            tensors[name] = weight.detach()
            tensors |= {f"{name}:{key}": value for key, value in self.optimizer.state.get(weight, {}).items()}
        return tensors

    def forget(self) -> None:
        """Return the optimiser to its state before the first step."""
        for moments in self.optimizer.state.values():
            for tensor in moments.values():
                tensor.zero_()
