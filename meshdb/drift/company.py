"""Descriptors' profiles: how much company each keeps with the most used descriptors."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from meshdb.drift.counts import Floats, Ints, YearCounts

LANDMARKS = 1000
_PAIRS_AT_ONCE = 512  # their profiles fit the processor's cache

Profiles = NDArray[np.float32]


class Company:
    """The profiles of some descriptors in two years, and what they say about pairs of those descriptors."""

    def __init__(self, before: YearCounts, after: YearCounts, descriptors: Ints) -> None:
        # One that is new or gone in either year would seem to have moved for everybody.
        lasting = np.minimum(before.uses, after.uses)
        landmarks = np.argsort(-lasting, kind="stable")[: min(LANDMARKS, np.count_nonzero(lasting))]
        self._row = np.full(len(lasting), -1)
        self._row[descriptors] = np.arange(len(descriptors))
        self._column = np.full(len(lasting), len(landmarks))  # the last column is a dummy, for all the others
        self._column[landmarks] = np.arange(len(landmarks))
        self._years = before, after
        self._landmarks = landmarks
        self._before, self._after = (self._counts(year, descriptors) for year in self._years)

    def _counts(self, year: YearCounts, descriptors: Ints) -> Profiles:
        counts = np.zeros((len(descriptors), len(self._landmarks) + 1), np.float32)
        counts[:, :-1] = year.pairs[self._landmarks].T.tocsr()[descriptors].toarray()
        counts[np.arange(len(descriptors)), self._column[descriptors]] = 0
        return counts

    def similarity(self, first: Ints, second: Ints) -> Floats:
        """The correlation of two descriptors' profiles, over both years together."""
        profiles = self._before + self._after
        profiles = np.sqrt(profiles / np.sqrt(profiles.sum(axis=0) + 1))
        profiles -= profiles.mean(axis=1, keepdims=True)
        profiles /= np.linalg.norm(profiles, axis=1, keepdims=True) + 1e-9
        similarity = np.empty(len(first))
        for part in _parts(len(first)):
            similarity[part] = np.vecdot(profiles[self._row[first[part]]], profiles[self._row[second[part]]])
        return similarity

    def travelled(self, mover: Ints, other: Ints, gained: Floats) -> Floats:
        """Log-likelihood ratio that `mover` went to `gained` of `other`'s articles, or left them if that is negative.

        Those articles bring the rest of their headings along, so the mover's profile shifts toward the other's.
        The profile and the count of a descriptor that was only visited stay as they were.
        """
        evidence = self._count_evidence(mover, gained)
        for part in _parts(len(mover)):
            evidence[part] += self._profile_evidence(mover[part], other[part], gained[part])
        return evidence

    def _count_evidence(self, mover: Ints, gained: Floats) -> Floats:
        """At even odds, a mover's count changes by the articles it gained, or it gives up as many elsewhere."""
        before, after = self._years
        usual = after.articles / before.articles
        earlier, later = before.uses[mover], after.uses[mover]
        surplus = np.where(gained > 0, later - earlier * usual, later / usual - earlier)
        variance = (earlier + later + 1) * np.where(gained > 0, usual, 1 / usual)
        evidence: Floats = np.logaddexp(0, gained * (surplus - gained / 2) / variance) - np.log(2)
        return evidence

    def _profile_evidence(self, mover: Ints, other: Ints, gained: Floats) -> Profiles:
        before, after = self._years
        growth = np.append(after.uses[self._landmarks] / before.uses[self._landmarks], 1).astype(np.float32)
        earlier, later = self._before[self._row[mover]], self._after[self._row[mover]]
        theirs = self._before[self._row[other]] + self._after[self._row[other]]
        for profile in earlier, later, theirs:
            for member in mover, other:
                profile[np.arange(len(mover)), self._column[member]] = 0
        # Seen backwards in time, leaving is arriving. Either way, count as in the year that the two were together.
        rose = gained[:, None] > 0
        articles = np.where(gained > 0, after.uses[mover], before.uses[mover])
        return _shift_evidence(
            together=np.where(rose, later, earlier),
            apart=np.where(rose, earlier * growth, later / growth),
            theirs=theirs * np.where(rose, growth, 1) / (1 + growth),
            share=(np.abs(gained) / np.maximum(articles, np.abs(gained)))[:, None].astype(np.float32),
        )


def _shift_evidence(together: Profiles, apart: Profiles, theirs: Profiles, share: Profiles) -> Profiles:
    """Compare, by Gaussian likelihood, `together` as a mix of `apart` and `theirs` with `together` as `apart` alone."""
    size, size_apart, their_size = (counts.sum(axis=1, keepdims=True) + 1 for counts in (together, apart, theirs))
    pooled = (together + apart) / (size + size_apart)
    observed = together / size - apart / size_apart
    # Pooled profiles are independent of the observed difference, so its noise cannot pass for a shift.
    expected = share * (theirs / their_size - pooled)
    variance = (pooled + share * theirs / their_size / 2 + 0.5 / size) * (1 / size + 1 / size_apart)
    evidence: Profiles = (expected * (observed - expected / 2) / variance).sum(axis=1)
    return evidence


def _parts(length: int) -> Iterator[slice]:
    return (slice(start, start + _PAIRS_AT_ONCE) for start in range(0, length, _PAIRS_AT_ONCE))
