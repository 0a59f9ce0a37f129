"""What the three signals share: the test of a count's split between two years, and the verdict."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import betainc, betaincinv

from meshdb.drift.counts import Flags, Floats

CHANGED, STABLE, TOO_FEW = "changed", "stable", "too few to tell"
TAIL = 0.025  # intervals are 95%

# One signal's result for one descriptor and two years. The values are what the effect is a change in.
FINDINGS = pl.Schema(
    {
        "descriptor": pl.Int32(),
        "status": pl.String(),
        "effect": pl.Float64(),
        "effect_low": pl.Float64(),
        "effect_high": pl.Float64(),
        "q_value": pl.Float64(),
        "articles_from": pl.Int32(),
        "articles_to": pl.Int32(),
        "value_from": pl.Float64(),
        "value_to": pl.Float64(),
        "neighbor": pl.Int32(),
        "source": pl.Int32(),
    }
)


@dataclass(frozen=True)
class Sizes:
    """Two sizes of change, on a signal's own scale."""

    floor: float  # a smaller change is never an alert, however significant
    large: float  # "stable" means that the interval rules out a change of this size


@dataclass(frozen=True)
class Explained:
    """For each count, the range of later-to-earlier ratios that something other than drift would account for."""

    low: Floats
    high: Floats

    @classmethod
    def by(cls, *ratios: Floats | float) -> "Explained":
        stacked = np.array(np.broadcast_arrays(*ratios))
        return cls(stacked.min(axis=0), stacked.max(axis=0))

    def nearest(self, before: Floats, after: Floats) -> Floats:
        """The ratio in the range that comes closest to the observed one."""
        return np.clip((after + 1e-9) / (before + 1e-9), self.low, self.high)


def split_p_value(before: Floats, after: Floats, ratio: Floats) -> Floats:
    """Two-sided binomial mid-p that `after` is `ratio` times `before`, but for chance.

    Exact, because the likelihood ratio's chi-squared is ten times too sure of a split such as 0 to 14.
    """
    rose = after > ratio * before
    more, fewer = np.where(rose, after, before), np.where(rose, before, after)
    chance = np.where(rose, ratio, 1) / (1 + ratio)
    p: Floats = np.minimum(1, betainc(more, fewer + 1, chance) + betainc(more + 1, fewer, chance))
    return p


def share_interval(count: Floats, rest: Floats) -> tuple[Floats, Floats]:
    """Jeffreys' interval for count / (count + rest)."""
    low = np.where(count > 0, betaincinv(count + 0.5, rest + 0.5, TAIL), 0)
    return low, np.where(rest > 0, 1 - betaincinv(rest + 0.5, count + 0.5, TAIL), 1)


def ratio_interval(before: Floats, after: Floats) -> tuple[Floats, Floats]:
    """The interval for the ratio of two counts' rates."""
    low, high = share_interval(after, before)
    with np.errstate(divide="ignore"):
        return low / (1 - low), high / (1 - high)


def q_values(p_values: Floats, weights: Floats | None = None) -> Floats:
    """Benjamini-Hochberg. Weights must not depend on how the counts split between the years."""
    if weights is not None and len(weights):
        p_values = np.where(p_values < 1, p_values * weights.mean() / weights, 1)
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q = np.empty(len(order))
    q[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return q


def verdicts(changed: Flags, large_ruled_out: Flags) -> pl.Series:
    return pl.Series([TOO_FEW, STABLE, CHANGED]).gather(np.where(changed, 2, large_ruled_out))


def difference_interval(
    before: Floats, before_range: tuple[Floats, Floats], after: Floats, after_range: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """The interval for `after - before` from each one's own (Newcombe's square-and-add)."""
    difference = after - before
    return (
        difference - np.hypot(after - after_range[0], before_range[1] - before),
        difference + np.hypot(after_range[1] - after, before - before_range[0]),
    )


def findings(**columns: object) -> pl.DataFrame:
    """A frame with the columns of FINDINGS. Those not given, and undefined numbers, are NULL."""
    given = pl.DataFrame(columns)
    frame = given.select(
        (pl.col(name) if name in columns else pl.lit(None)).cast(dtype).alias(name) for name, dtype in FINDINGS.items()
    )
    return frame.with_columns(pl.when(pl.col(pl.Float64).is_finite()).then(pl.col(pl.Float64)))
