"""What every kind of classifier learns from."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numpy.typing import NDArray

from meshdb.errors import ModelError

log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint"


def article_texts(articles: pa.Table | pa.RecordBatch) -> pa.Array | pa.ChunkedArray:
    """What a classifier reads: the abstract, or the title where there is none."""
    title, abstract = (articles[name].cast(pa.large_string()) for name in ("title", "abstract"))
    has_abstract = pc.match_substring_regex(abstract, r"[^\s\pZ]").fill_null(False)
    return pc.if_else(has_abstract, abstract, title.fill_null(""))


@dataclass(frozen=True)
class TrainingSet:
    texts: pa.ChunkedArray
    targets: NDArray[np.bool_]  # a row for each text and a column for each label

    @classmethod
    def from_table(cls, examples: pa.Table, label_count: int) -> Self:
        if not examples.num_rows or label_count < 1:
            raise ModelError("there are no articles or no labels to train on; load more articles")
        labels = examples["labels"].combine_chunks()
        positions = pc.list_flatten(labels).to_numpy()
        if len(positions) and not 0 <= positions.min() <= positions.max() < label_count:
            raise ValueError(f"label positions must be from 0 to {label_count - 1}")
        targets = np.zeros((examples.num_rows, label_count), dtype=np.bool_)
        lengths = pc.list_value_length(labels).fill_null(0).to_numpy()
        targets[np.repeat(np.arange(len(labels)), lengths), positions] = True
        return cls(article_texts(examples), targets)

    def __len__(self) -> int:
        return len(self.targets)

    def log_odds(self) -> NDArray[np.float32]:
        """Each label's log-odds, smoothed so that one with no positive or no negative example stays finite."""
        positives = self.targets.sum(axis=0)
        return np.asarray(np.log((positives + 0.5) / (len(self) - positives + 0.5)), dtype=np.float32)

    def fingerprint(self, options: object) -> str:
        """Tells this training run from any other, so that it never resumes from another's files."""
        digest = xxhash.xxh3_128(repr((options, self.targets.shape)).encode())
        digest.update(self.targets.data)
        for start in range(0, len(self), 4096):
            digest.update(b"\0".join(self.texts.slice(start, 4096).cast(pa.large_binary()).to_pylist()))
        return digest.hexdigest()


def announce_duration(articles: int, device: str, seconds: float) -> None:
    unit, size = ("hour", 3600) if seconds >= 7200 else ("minute", 60) if seconds >= 120 else ("second", 1)
    count = max(1, round(seconds / size))
    duration = f"{count} {unit}{'s' * (count > 1)}"
    log.info("Training on %s articles will take about %s on the %s", f"{articles:,}", duration, device)
