"""Texts as token ids, laid end to end without padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Tokens:
    ids: NDArray[np.int32]
    lengths: Integers

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), np.fromiter(map(len, rows), np.int64))

    @classmethod
    def concatenate(cls, parts: list["Tokens"]) -> Self:
        return cls(np.concatenate([part.ids for part in parts]), np.concatenate([part.lengths for part in parts]))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def offsets(self) -> Integers:
        return np.concatenate([[0], self.lengths.cumsum()])

    def positions(self) -> Integers:
        """Each token's place in its text."""
        return np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.lengths)

    def take(self, rows: Integers) -> "Tokens":
        lists = pa.LargeListArray.from_arrays(self.offsets, self.ids).take(rows)
        return Tokens(lists.values.to_numpy(), self.lengths[rows])

    def padded(self, pad_id: int, width: int) -> tuple[Integers, NDArray[np.bool_]]:
        """A row for each text, and the mask of its real tokens."""
        mask = np.arange(width) < self.lengths[:, None]
        ids = np.full(mask.shape, pad_id, dtype=np.int64)
        ids[mask] = self.ids
        return ids, mask
