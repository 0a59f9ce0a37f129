"""Two "years" dealt at random from real label sets, and known changes to plant in them."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import coo_array, csr_array

from meshdb.drift.counts import Floats, Ints, incidence

PLANTED = 50
SPARE_IDS = PLANTED  # unused columns, for the descriptors that a split creates
FREQUENT = np.arange(10, 1000)  # ids are ranks by use, so these are the first thousand less the ten commonest


def read_label_sets(path: Path) -> tuple[csr_array, list[str]]:
    """Articles by descriptors, the most used first, and each column's UI."""
    lists = pq.read_table(path, columns=["mesh_ui"])["mesh_ui"].combine_chunks()
    encoded = lists.flatten().dictionary_encode()
    order = np.argsort(-np.bincount(encoded.indices), kind="stable")
    labels = pa.ListArray.from_arrays(lists.offsets, encoded.indices)
    articles = incidence(labels, np.argsort(order), len(order) + SPARE_IDS)
    return articles.minimum(1), encoded.dictionary.take(order).to_pylist()


def deal(articles: csr_array, rng: np.random.Generator, later: float | Floats = 0.5) -> tuple[csr_array, csr_array]:
    """Each article goes to the later year with probability `later`, so nothing drifts."""
    is_later = rng.random(articles.shape[0]) < later
    return articles[~is_later], articles[is_later]


def thin(year: csr_array, rng: np.random.Generator, kept: Floats) -> csr_array:
    """Keep each heading with its descriptor's probability. An article left with none is no longer indexed."""
    thinned = year.copy()
    thinned.data = (rng.random(year.nnz) < kept[year.indices]).astype(np.int32)
    thinned.eliminate_zeros()
    return thinned[np.diff(thinned.indptr) > 0]


@dataclass
class Reindexer:
    """Collects edits to a year's headings."""

    year: csr_array
    rng: np.random.Generator

    def __post_init__(self) -> None:
        self._columns = self.year.tocsc()
        self._edits: list[tuple[Ints, int, int]] = []

    def carriers(self, descriptor: int) -> Ints:
        start, end = self._columns.indptr[descriptor : descriptor + 2]
        return np.asarray(self._columns.indices[start:end], np.int64)

    def some(self, articles: Ints, count: float) -> Ints:
        return self.rng.permutation(articles)[: round(count)]

    def add(self, articles: Ints, descriptor: int) -> None:
        self._edits.append((articles, descriptor, 1))

    def remove(self, articles: Ints, descriptor: int) -> None:
        self._edits.append((articles, descriptor, -1))

    def subtopic(self, descriptor: int, share: float) -> Ints:
        """The descriptor's articles with the one neighbour that is on nearest to `share` of them."""
        own = self.carriers(descriptor)
        shares = self.year[own].sum(axis=0) / len(own)
        return np.intersect1d(own, self.carriers(int(np.argmin(np.abs(shares - share)))))

    def edited(self) -> csr_array:
        rows = np.concatenate([articles for articles, _, _ in self._edits])
        columns, signs = (np.concatenate([np.full(len(edit[0]), edit[i]) for edit in self._edits]) for i in (1, 2))
        edited = (self.year + coo_array((signs, (rows, columns)), self.year.shape)).astype(np.int32).tocsr()
        edited.eliminate_zeros()
        return edited


@dataclass(frozen=True)
class Target:
    descriptor: int
    partner: int  # another frequent descriptor, whose articles it may spread to
    spare: int  # an id that no article has


def choose_targets(width: int, rng: np.random.Generator) -> list[Target]:
    chosen = rng.choice(FREQUENT, (PLANTED, 2), replace=False)
    return [Target(int(own), int(partner), width - 1 - i) for i, (own, partner) in enumerate(chosen)]


def broaden(editor: Reindexer, target: Target, share: float) -> int:
    """It is also given to some of its partner's articles. Returns how many."""
    own = editor.carriers(target.descriptor)
    gained = editor.some(np.setdiff1d(editor.carriers(target.partner), own), share * len(own))
    editor.add(gained, target.descriptor)
    return len(gained)


def move(editor: Reindexer, target: Target, share: float) -> None:
    """A share of its headings go from its own articles to its partner's."""
    editor.remove(editor.some(editor.carriers(target.descriptor), broaden(editor, target, share)), target.descriptor)


def narrow(editor: Reindexer, target: Target, share: float) -> None:
    """It is no longer given to one of its subtopics."""
    editor.remove(editor.subtopic(target.descriptor, share), target.descriptor)


def split(editor: Reindexer, target: Target, share: float) -> None:
    """A new descriptor takes over one of its subtopics."""
    narrow(editor, target, share)
    editor.add(editor.subtopic(target.descriptor, share), target.spare)


Change = Callable[[Reindexer, Target, float], object]


def plant(year: csr_array, rng: np.random.Generator, change: Change, targets: list[Target], share: float) -> csr_array:
    editor = Reindexer(year, rng)
    for target in targets:
        change(editor, target, share)
    return editor.edited()


def synthetic_year(articles: csr_array, rng: np.random.Generator, size: int) -> csr_array:
    """Any number of synthetic label sets, as a hard case for timing.

    Real sets are drawn with weights that differ by year, so that thousands of descriptors drift, and a quarter of
    their headings are swapped for others, so that distinct pairs keep growing with the size as real ones do.
    """
    weights = np.exp(articles @ rng.normal(0, 0.12, articles.shape[1]))
    year = articles[rng.choice(articles.shape[0], size, p=weights / weights.sum())]
    swapped = rng.random(year.nnz) < 0.25
    year.indices[swapped] = rng.choice(articles.indices, np.count_nonzero(swapped))
    year = csr_array((year.data, year.indices, year.indptr), year.shape)
    year.sum_duplicates()
    return year.minimum(1)
