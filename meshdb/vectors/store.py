"""Unit vectors in FAISS files, searched by cosine.

A shard is an immutable flat index, named for its content and renamed into place, so a table can list the shards that
count and a crash leaves at worst a file that nothing lists. A vector's number is its position in the listed shards.
Each run of shards that reaches `segment_size` vectors also gets one-bit RaBitQ codes: search shortlists on the codes,
then ranks the shortlist exactly. Files are mapped one at a time, so memory does not grow with the collection.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import faiss
import numpy as np
import xxhash
from numpy.typing import NDArray

from meshdb.errors import WarehouseError
from meshdb.files import replacing

Vectors = NDArray[np.float32]
Numbers = NDArray[np.int64]

SEGMENT_SIZE = 100_000
_SHORTLIST_PER_RESULT = 40
_SHORTLIST_AT_LEAST = 400
_CENTROID_SAMPLE = 10_000


@dataclass(frozen=True)
class Shard:
    file: str
    vectors: int


def _shard_of(vectors: Vectors) -> Shard:
    return Shard(f"vectors-{xxhash.xxh3_128_hexdigest(np.ascontiguousarray(vectors).data)}.faiss", len(vectors))


def write_shard(folder: Path, vectors: Vectors) -> Shard:
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    shard = _shard_of(vectors)
    _write(index, folder / shard.file)
    return shard


def _write(index: faiss.Index, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as unfinished, unfinished.open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))  # type: ignore[attr-defined]


def _map(path: Path) -> faiss.Index:
    try:
        return faiss.read_index(str(path), faiss.IO_FLAG_MMAP_IFC)
    except RuntimeError as error:
        raise WarehouseError(f"{path} is missing or damaged; drop this encoder's index, then embed again") from error


class VectorStore:
    def __init__(self, folder: Path, shards: Sequence[Shard], segment_size: int = SEGMENT_SIZE) -> None:
        self.folder = folder
        self._shards = shards
        self._segment_size = segment_size
        self._starts = np.cumsum([0, *(shard.vectors for shard in shards)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def followed_by(self, shards: Sequence[Shard]) -> "VectorStore":
        return VectorStore(self.folder, [*self._shards, *shards], self._segment_size)

    def read(self, numbers: Numbers) -> Vectors:
        """The vectors with these numbers, of which there is at least one, exactly as they were written."""
        order = np.argsort(numbers, kind="stable")
        ascending = numbers[order]
        shards, firsts = np.unique(np.searchsorted(self._starts, ascending, side="right") - 1, return_index=True)
        parts = [
            self._open(shard).reconstruct_batch(wanted - self._starts[shard])
            for shard, wanted in zip(shards, np.split(ascending, firsts[1:]), strict=True)
        ]
        return np.concatenate(parts)[np.argsort(order)]

    def compress(self) -> None:
        """Write the codes of every full segment that lacks them."""
        for segment in self._segments():
            size = self._starts[segment.stop] - self._starts[segment.start]
            if size < self._segment_size or self._codes(segment).exists():
                continue
            sample = self.read(self._starts[segment.start] + np.arange(0, size, max(1, size // _CENTROID_SAMPLE)))
            # The rotation spreads out the few dominant coordinates that a raw BERT has.
            codes = faiss.index_factory(sample.shape[1], f"RR{sample.shape[1]},RaBitQ")
            codes.train(sample)
            for shard in segment:
                codes.add(self._open(shard).reconstruct_n())
            _write(codes, self._codes(segment))

    def files(self) -> set[str]:
        """The names that belong in the folder; any other was left by an interrupted run."""
        return {shard.file for shard in self._shards} | {self._codes(segment).name for segment in self._segments()}

    def damaged_files(self) -> list[str]:
        """The shards that no longer hold the vectors that they are named for."""
        damaged = []
        for number, shard in enumerate(self._shards):
            try:
                is_whole = _shard_of(self._open(number).reconstruct_n()) == shard
            except WarehouseError:
                is_whole = False
            if not is_whole:
                damaged.append(shard.file)
        return damaged

    def search(self, query: Vectors, count: int, allowed: NDArray[np.bool_] | None = None) -> tuple[Numbers, Vectors]:
        """The numbers and cosines of the nearest vectors, best first, among those that `allowed` marks."""
        allowed = np.ones(len(self), bool) if allowed is None else allowed
        shortlist = max(_SHORTLIST_AT_LEAST, _SHORTLIST_PER_RESULT * count)
        exact, estimated = _Best(count), _Best(shortlist)
        for segment in self._segments():
            if self._codes(segment).exists():
                estimated.search(self._codes(segment), query, allowed, *self._starts[[segment.start, segment.stop]])
            else:
                for shard in segment:
                    exact.search(self._path(shard), query, allowed, *self._starts[shard : shard + 2])
        numbers = np.concatenate([exact.numbers, estimated.numbers])
        cosines = (self.read(numbers) * query).sum(axis=1) if len(numbers) else np.empty(0, np.float32)
        best = np.lexsort((numbers, -cosines))[:count]
        return numbers[best], cosines[best]

    def _segments(self) -> Iterator[range]:
        """Runs of shards. Appending shards changes only the last, which is the only one that can be short."""
        first = 0
        while first < len(self._shards):
            stop = int(np.searchsorted(self._starts, self._starts[first] + self._segment_size))
            yield range(first, min(stop, len(self._shards)))
            first = stop

    def _codes(self, segment: range) -> Path:
        members = " ".join(self._shards[shard].file for shard in segment)
        return self.folder / f"codes-{xxhash.xxh3_128_hexdigest(members.encode())}.faiss"

    def _path(self, shard: int) -> Path:
        return self.folder / self._shards[shard].file

    def _open(self, shard: int) -> faiss.Index:
        return _map(self._path(shard))


class _Best:
    """The nearest vectors seen so far, over several indexes of one kind."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._distances: Vectors = np.empty(0, np.float32)
        self.numbers: Numbers = np.empty(0, np.int64)

    def search(self, path: Path, query: Vectors, allowed: NDArray[np.bool_], start: int, stop: int) -> None:
        if not allowed[start:stop].any():
            return
        index = _map(path)
        bitmap = np.packbits(allowed[start:stop], bitorder="little")
        only_allowed = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))  # type: ignore[call-arg, arg-type]
        values, rows = index.search(query[None], min(self._count, index.ntotal), params=only_allowed)
        found = rows >= 0
        sign = -1 if index.metric_type == faiss.METRIC_INNER_PRODUCT else 1
        distances = np.concatenate([self._distances, sign * values[found]])
        kept = np.argsort(distances, kind="stable")[: self._count]
        self._distances = distances[kept]
        self.numbers = np.concatenate([self.numbers, rows[found] + start])[kept]
