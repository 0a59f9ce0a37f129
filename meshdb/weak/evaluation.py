"""Counting hits and misses against NLM's indexing."""

import numpy as np
from numpy.typing import NDArray

from meshdb.weak.inputs import Flags

Counts = dict[str, NDArray[np.int64]]


def confusion(truth: Flags, predicted: Flags, judged: Flags | bool = True) -> Counts:
    """Summed over the first axis, which is the articles."""
    cells = {
        "articles": np.ones_like(truth),
        "tp": truth & predicted,
        "fp": ~truth & predicted,
        "fn": truth & ~predicted,
    }
    return {name: (cell & judged).sum(axis=0) for name, cell in cells.items()}


class Tally:
    """Each target's counts under both protocols, a batch of test articles at a time."""

    def __init__(self, has_host: Flags) -> None:
        self._has_host = has_host
        nothing = np.zeros((0, len(has_host)), bool)
        self.counts = {evaluation: confusion(nothing, nothing) for evaluation in ("paper", "all_articles")}

    def add(self, truth: Flags, predicted: Flags, tested: Flags, drawn: Flags) -> None:
        """`tested` tells for which targets an article is late enough, and `drawn` whether it is in the sample."""
        # The paper judges only articles that carry one of its descriptors, all of which have a host.
        carries_hosted, carries_any = (
            truth[:, self._has_host].any(axis=1, keepdims=True),
            truth.any(axis=1, keepdims=True),
        )
        in_paper = np.where(self._has_host, carries_hosted, carries_any)
        for evaluation, judged in (("paper", in_paper), ("all_articles", drawn[:, None])):
            for name, added in confusion(truth, predicted, tested & judged).items():
                self.counts[evaluation][name] += added
