"""WeakMeSH's threshold: the midpoint between the means of a two-component Gaussian mixture."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

FEWEST_SCORES = 4  # two for each component


class Outcome(StrEnum):
    LABELLED = "labelled"
    ONE_MODE = "one mode"  # the midpoint is used, as published, though one Gaussian fits the scores better
    NONE_PASSED = "none passed"
    EQUAL_SCORES = "equal scores"
    TOO_FEW = "too few candidates"
    NO_CANDIDATES = "no candidates"
    NO_HOST = "no host"  # the method takes its candidates from hosts alone


@dataclass(frozen=True)
class Threshold:
    """Scores at or above `value` are labelled. Without a value nothing is, and `outcome` says why."""

    value: float | None
    outcome: Outcome = Outcome.LABELLED


def gmm_threshold(scores: ArrayLike) -> Threshold:
    """Missing and infinite scores are left out, and the order of the rest changes nothing."""
    from sklearn.mixture import GaussianMixture

    values = np.asarray(scores, np.float64)
    column = np.sort(values[np.isfinite(values)])[:, None]
    if len(column) < FEWEST_SCORES:
        return Threshold(None, Outcome.TOO_FEW)
    if np.isclose(column[0, 0], column[-1, 0], rtol=1e-6, atol=1e-12):
        return Threshold(None, Outcome.EQUAL_SCORES)
    one, two = (GaussianMixture(components, random_state=0).fit(column) for components in (1, 2))
    outcome = Outcome.LABELLED if two.bic(column) < one.bic(column) else Outcome.ONE_MODE
    return Threshold(float(two.means_.mean()), outcome)
