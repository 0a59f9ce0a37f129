"""The `f1` signal: did a model's F1 on a descriptor change by more than chance and its prevalence explain?"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import ndtr, ndtri

from meshdb.drift.counts import Flags, Floats
from meshdb.drift.significance import (
    TAIL,
    Sizes,
    difference_interval,
    findings,
    q_values,
    share_interval,
    verdicts,
)

SIZES = Sizes(floor=0.05, large=0.15)  # points of F1
MIN_ARTICLES = 20  # that carry the descriptor, in each year


@dataclass(frozen=True)
class Confusion:
    """A model's hits, false alarms and misses per descriptor, on the articles it scored in one year."""

    articles: int
    tp: Floats
    fp: Floats
    fn: Floats

    @property
    def uses(self) -> Floats:
        return self.tp + self.fn

    @property
    def negatives(self) -> Floats:
        return self.articles - self.uses

    @property
    def f1(self) -> Floats:
        return 2 * self.tp / (self.tp + self.fp + self.uses)

    def of(self, descriptors: Flags) -> "Confusion":
        return Confusion(self.articles, self.tp[descriptors], self.fp[descriptors], self.fn[descriptors])

    def f1_interval(self) -> tuple[Floats, Floats]:
        """F1 is 2j / (1 + j) of the Jaccard index j, which is a plain binomial share."""
        low, high = share_interval(self.tp, self.fp + self.fn)
        return 2 * low / (1 + low), 2 * high / (1 + high)


def f1_tests(before: Confusion, after: Confusion, among: Flags, false_discovery_rate: float) -> pl.DataFrame:
    """A finding for each descriptor with enough articles. The effect is the later F1 less the earlier.

    A rarer descriptor has a lower F1 if false alarms come from articles at large, and the same F1 if they come from
    its own topic. So F1 must move both as measured and with the two years set to one prevalence, the same way.
    """
    tested = among & (np.minimum(before.uses, after.uses) >= MIN_ARTICLES)
    before, after = before.of(tested), after.of(tested)
    measured, standardised = _measured_z(before, after), _standardised_change(before, after)
    effect = after.f1 - before.f1
    change, error = standardised
    sizeable = (effect * change > 0) & (np.minimum(np.abs(effect), np.abs(change)) >= SIZES.floor)
    q = q_values(np.where(sizeable, 2 * ndtr(-np.minimum(np.abs(measured), np.abs(change) / error)), 1))
    low, high = difference_interval(before.f1, before.f1_interval(), after.f1, after.f1_interval())
    at_most = np.minimum(np.maximum(-low, high), np.abs(change) - ndtri(TAIL) * error)
    return findings(
        descriptor=np.flatnonzero(tested),
        status=verdicts(q <= false_discovery_rate, at_most < SIZES.large),
        effect=effect,
        effect_low=low,
        effect_high=high,
        q_value=q,
        articles_from=before.uses,
        articles_to=after.uses,
        value_from=before.f1,
        value_to=after.f1,
    )


def _pooled_share(counts: tuple[Floats, Floats], totals: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """A share over both years, and the variance of its difference between them if it did not change."""
    share = (counts[0] + counts[1] + 0.5) / (totals[0] + totals[1] + 1)
    return share, share * (1 - share) * (1 / np.maximum(totals[0], 1) + 1 / np.maximum(totals[1], 1))


def _measured_z(before: Confusion, after: Confusion) -> Floats:
    """The two-proportion test of the Jaccard index."""
    union_before, union_after = before.uses + before.fp, after.uses + after.fp
    _, variance = _pooled_share((before.tp, after.tp), (union_before, union_after))
    return (after.tp / union_after - before.tp / union_before) / np.sqrt(variance)


def _standardised_change(before: Confusion, after: Confusion) -> tuple[Floats, Floats]:
    """The change in F1 had both years the pooled prevalence, and its standard error by the delta method."""
    odds = (before.negatives + after.negatives) / (before.uses + after.uses)

    def f1(year: Confusion) -> Floats:
        recall = year.tp / year.uses
        return 2 * recall / (1 + recall + odds * year.fp / np.maximum(year.negatives, 1))

    recall, recall_variance = _pooled_share((before.tp, after.tp), (before.uses, after.uses))
    fallout, fallout_variance = _pooled_share((before.fp, after.fp), (before.negatives, after.negatives))
    spread = (1 + odds * fallout) ** 2 * recall_variance + (odds * recall) ** 2 * fallout_variance
    return f1(after) - f1(before), 2 * np.sqrt(spread) / (1 + recall + odds * fallout) ** 2
