"""The `usage` signal: is a descriptor given more or less often, beyond a change in how deeply articles are indexed?"""

import numpy as np
import polars as pl

from meshdb.drift.counts import Flags, YearCounts
from meshdb.drift.significance import Explained, Sizes, findings, q_values, ratio_interval, split_p_value, verdicts

SIZES = Sizes(floor=1.2, large=1.5)  # factors, up or down
MIN_ARTICLES = 20  # in the two years together, so that a descriptor that appears or vanishes is tested
_TYPICAL_FROM = 100  # articles in the two years together
_TYPICAL_AMONG = 30  # descriptors


def usage_tests(before: YearCounts, after: YearCounts, among: Flags, false_discovery_rate: float) -> pl.DataFrame:
    """A finding for each descriptor with enough articles. The effect is its share of articles' relative change."""
    tested = np.flatnonzero(among & (before.uses + after.uses >= MIN_ARTICLES))
    earlier, later = before.uses[tested], after.uses[tested]
    year_growth = after.articles / before.articles
    explained = Explained.by(year_growth, after.uses.sum() / before.uses.sum(), *_typical_growth(before, after))
    ratio = explained.nearest(earlier, later)
    sizeable = (later >= earlier * ratio * SIZES.floor) | (later <= earlier * ratio / SIZES.floor)
    q = q_values(np.where(sizeable, split_p_value(earlier, later, ratio), 1))
    low, high = ratio_interval(earlier, later)
    with np.errstate(divide="ignore"):
        effect = later / earlier / year_growth - 1
    large_ruled_out = (low > explained.low / SIZES.large) & (high < explained.high * SIZES.large)
    return findings(
        descriptor=tested,
        status=verdicts(q <= false_discovery_rate, large_ruled_out),
        effect=effect,
        effect_low=low / year_growth - 1,
        effect_high=high / year_growth - 1,
        q_value=q,
        articles_from=earlier,
        articles_to=later,
        value_from=earlier / before.articles,
        value_to=later / after.articles,
    )


def _typical_growth(before: YearCounts, after: YearCounts) -> list[float]:
    """The median frequent descriptor's growth, if there are enough of them.

    Check tags are a fifth of all headings. Where they alone are spared a cut, every other descriptor loses share
    both of articles and of headings, and only this shows that none did so more than its peers.
    """
    frequent = (before.uses + after.uses >= _TYPICAL_FROM) & (np.minimum(before.uses, after.uses) > 0)
    if np.count_nonzero(frequent) < _TYPICAL_AMONG:
        return []
    return [float(np.median(after.uses[frequent] / before.uses[frequent]))]
