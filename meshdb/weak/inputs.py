"""All that a weak-label method is shown. An article's headings are not part of it, so no true label can reach one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Rows = NDArray[np.intp]
Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Article:
    """At least one sentence, the title first where there is one."""

    sentences: Sequence[str]
    titled: bool
    vectors: Floats  # a unit row for each sentence; without columns for a method that embeds nothing

    @property
    def abstract_start(self) -> int:
        """The title stands in for a missing abstract."""
        return int(self.titled and len(self.sentences) > 1)

    @property
    def abstract_vectors(self) -> Floats:
        return self.vectors[self.abstract_start :]


@dataclass(frozen=True)
class Target:
    """A descriptor to find articles for."""

    terms: Sequence[str]  # its name, then its entry terms
    vector: Floats  # of its name
    hosts: Sequence[str] = ()  # their names
    host_vectors: Sequence[Floats] = ()
    rarity: Mapping[str, float] = field(default_factory=dict)  # of its terms' stems, among all descriptors' terms

    @property
    def name(self) -> str:
        return self.terms[0]


@dataclass(frozen=True)
class Examples:
    """What a classifier learns from."""

    articles: Sequence[Article]
    weights: Floats  # how many candidates each article stands for
    labels: Flags  # a row for each article and a column for each target
    thresholds: Floats  # for each target; NaN where it has none


def name_vectors(targets: Sequence[Target]) -> Floats:
    return np.stack([target.vector for target in targets])
