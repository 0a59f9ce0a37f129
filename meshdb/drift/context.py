"""The `context` signal: did the company that a descriptor keeps change, and whose doing was it?"""

import numpy as np
import polars as pl

from meshdb.drift.company import Company
from meshdb.drift.counts import Flags, Floats, Ints, YearCounts
from meshdb.drift.significance import (
    Explained,
    Sizes,
    difference_interval,
    findings,
    q_values,
    share_interval,
    split_p_value,
    verdicts,
)

SIZES = Sizes(floor=0.05, large=0.2)  # the share of a descriptor's articles that gained or lost one neighbour
MIN_ARTICLES = 20  # in each of the two years
MIN_PAIR = 10  # in both together; fewer cannot split significantly
AMPLE_ARTICLES = 100  # a year; with as many, a large change is nearly always found
_SIMILARITY_WEIGHT = 7  # against the log of a pair's lift
_PROMISING = 0.01
_CLEAR_LEAD = 2  # a log-likelihood ratio
_PAIRS_ATTRIBUTED = 8  # per descriptor


def context_tests(before: YearCounts, after: YearCounts, among: Flags, false_discovery_rate: float) -> pl.DataFrame:
    """A finding for each descriptor with enough articles, about one neighbour: that of its alert, or its most moved."""
    smaller = np.minimum(before.uses, after.uses)
    pairs = _pair_tests(before, after, np.flatnonzero(among & (smaller >= MIN_ARTICLES)))
    if pairs.is_empty():
        return findings(descriptor=[]).clear()
    company = Company(before, after, np.union1d(pairs["descriptor"].unique(), pairs["neighbor"].unique()))
    pairs = _weigh(pairs, company)
    tested, moved = _correct_for_many_tests(pairs, before.uses + after.uses, false_discovery_rate)
    alerts = _attribute(moved, company)
    largest = pairs.filter(pl.col("shift").abs() == pl.col("shift").abs().max().over("descriptor"))
    described = pl.concat([alerts, largest], how="diagonal").unique("descriptor", keep="first")
    return _findings(described.join(tested, on="descriptor").sort("descriptor"), before, after)


def _growth(before: Floats, after: Floats, usual: float) -> Floats:
    """Each count's ratio: the usual one within two standard errors of it, and nearing its own beyond."""
    excess = np.log((after + 0.5) / (before + 0.5) / usual)
    variance = 1 / (after + 0.5) + 1 / (before + 0.5)
    growth: Floats = usual * np.exp(excess * np.maximum(0, 1 - 4 * variance / (excess**2 + 1e-12)))
    return growth


def _common_pairs(before: YearCounts, after: YearCounts, descriptors: Ints) -> tuple[Ints, Ints, Floats, Floats]:
    """Descriptor, neighbour and their count in each year, for the pairs common enough to reach the floor."""
    # One merge aligns the two years' counts, as the real and imaginary parts.
    both = before.pairs * np.complex64(1) + after.pairs * np.complex64(1j)
    least = np.full(len(before.uses), np.inf, np.float32)
    least[descriptors] = np.maximum(MIN_PAIR, SIZES.floor * np.minimum(before.uses, after.uses)[descriptors])
    common = np.flatnonzero(both.data.real + both.data.imag >= np.repeat(least, np.diff(both.indptr)))
    own, other = np.searchsorted(both.indptr, common, side="right") - 1, both.indices[common].astype(np.int64)
    distinct = own != other
    counts = both.data[common[distinct]].astype(np.complex128)
    return own[distinct], other[distinct], counts.real.copy(), counts.imag.copy()


def _pair_tests(before: YearCounts, after: YearCounts, descriptors: Ints) -> pl.DataFrame:
    """Test each pair against whichever innocent reason for its count to move comes closest."""
    own, other, earlier, later = _common_pairs(before, after, descriptors)
    year_growth = after.articles / before.articles
    growth = _growth(before.uses, after.uses, year_growth)
    depth_before, depth_after = ((year.company + 1) / (year.uses + 1) for year in (before, after))
    ratio = Explained.by(
        growth[own],  # its topic grew
        (growth * depth_after / depth_before)[own],  # its articles are given fewer headings
        growth[other],  # the neighbour's topic grew
        growth[own] * growth[other] / year_growth,  # either of them is given less often, everywhere
    ).nearest(earlier, later)

    # Scale down the year that this reason favours, so that the shift stays a share of the descriptor's articles.
    favour = ratio * before.uses[own] / after.uses[own]
    scale_from, scale_to = np.minimum(favour, 1), np.minimum(1 / favour, 1)
    shift = later / after.uses[own] * scale_to - earlier / before.uses[own] * scale_from
    p = np.full(len(own), np.inf)  # below the floor, no weight can make it count
    sizeable = np.abs(shift) >= SIZES.floor
    p[sizeable] = split_p_value(earlier[sizeable], later[sizeable], ratio[sizeable])
    return pl.DataFrame(
        {
            "descriptor": own,
            "neighbor": other,
            "earlier": earlier,
            "later": later,
            "scale_from": scale_from,
            "scale_to": scale_to,
            "shift": shift,
            "gained": np.where(shift > 0, later - earlier * ratio, later / ratio - earlier),
            "lift": (earlier + later) / (before.uses + after.uses)[other],  # up to a factor per descriptor
            "p": p,
        }
    )


def _weigh(pairs: pl.DataFrame, company: Company) -> pl.DataFrame:
    """Divide each p-value by the pair's share of its descriptor's weight.

    Strangers weigh most: two descriptors that often meet and yet have little other company in common are what a
    new sense of a heading looks like. That is judged on both years pooled, so it says nothing of the split.
    """
    # Where no p-value is small, no weights could raise an alert, and any will do.
    promising = pairs.select(pl.col("p").min().over("descriptor") < _PROMISING).to_series().to_numpy()
    similarity = np.zeros(len(pairs))
    similarity[promising] = company.similarity(*pairs.filter(promising).select("descriptor", "neighbor").to_numpy().T)
    weight = 1 / pl.col("strangeness").rank("average", descending=True).over("descriptor")
    return (
        pairs.with_columns(strangeness=pl.col("lift").log() - _SIMILARITY_WEIGHT * pl.Series(similarity))
        .with_columns(weight=weight)
        .with_columns(p=pl.col("p") * pl.col("weight").sum().over("descriptor") / pl.col("weight"))
    )


def _correct_for_many_tests(
    pairs: pl.DataFrame, uses: Floats, false_discovery_rate: float
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each descriptor's q-value, and the pairs behind the alerts. Simes within each, then Benjamini-Hochberg."""
    ranked = pairs.filter(pl.col("p") < 1).sort("descriptor", "p", "neighbor")
    ranked = ranked.with_columns(place=pl.int_range(1, pl.len() + 1).over("descriptor"))
    simes = ranked.group_by("descriptor").agg((pl.col("p") / pl.col("place")).min())
    tested = pairs.select("descriptor").unique().join(simes, on="descriptor", how="left").sort("descriptor")
    # The many rare descriptors, in which only a glaring change can show, must not drown the others.
    weights = np.minimum(uses[tested["descriptor"].to_numpy()] / (2 * AMPLE_ARTICLES), 1) ** 2
    q = q_values(tested["p"].fill_null(1).to_numpy(), weights)
    alerted = q <= false_discovery_rate
    bars = tested.select("descriptor", enough_alone=false_discovery_rate * alerted.sum() * weights / weights.sum())
    moved = ranked.join(bars.filter(alerted), on="descriptor", maintain_order="left").filter(
        (pl.col("place") == 1) | (pl.col("p") <= pl.col("enough_alone")) & (pl.col("place") <= _PAIRS_ATTRIBUTED)
    )
    return tested.select("descriptor", q_value=q), moved


def _attribute(moved: pl.DataFrame, company: Company) -> pl.DataFrame:
    """One pair for each alerted descriptor, with its `source`: itself if any pair's change is its own doing."""
    own, other, gained = (moved[name].to_numpy() for name in ("descriptor", "neighbor", "gained"))
    moved = moved.with_columns(mine=company.travelled(own, other, gained), theirs=company.travelled(other, own, gained))
    lead = pl.col("mine") - pl.col("theirs")
    nothing_to_echo = ~pl.col("neighbor").is_in(moved["descriptor"].implode()) & (pl.col("theirs") < _CLEAR_LEAD)
    owned = (lead > _CLEAR_LEAD) | (pl.col("place") == 1) & ((lead > 0) | nothing_to_echo)
    moved = moved.with_columns(source=pl.when(owned).then("descriptor").otherwise("neighbor"))
    is_own = pl.col("source") == pl.col("descriptor")
    # A source is described by its largest change, an echo by the neighbour that most plainly came or went.
    telling = pl.when(is_own).then(pl.col("shift").abs()).otherwise("theirs")
    return moved.sort(is_own, telling, descending=True, maintain_order=True).unique("descriptor", keep="first")


def _findings(pairs: pl.DataFrame, before: YearCounts, after: YearCounts) -> pl.DataFrame:
    own, shift = pairs["descriptor"].to_numpy(), pairs["shift"].to_numpy()

    def scaled_share(count: str, scale: str, articles: Floats) -> tuple[Floats, tuple[Floats, Floats]]:
        together, factor = pairs[count].to_numpy(), pairs[scale].to_numpy()
        low, high = share_interval(together, articles - together)
        return together / articles * factor, (low * factor, high * factor)

    articles_from, articles_to = before.uses[own], after.uses[own]
    low, high = difference_interval(
        *scaled_share("earlier", "scale_from", articles_from), *scaled_share("later", "scale_to", articles_to)
    )
    low, high = np.where(shift < 0, -high, low), np.where(shift < 0, -low, high)
    ample = np.minimum(articles_from, articles_to) >= AMPLE_ARTICLES
    return findings(
        descriptor=own,
        status=verdicts(pairs["source"].is_not_null().to_numpy(), ample & (high < SIZES.large)),
        effect=np.abs(shift),
        effect_low=np.maximum(low, 0),
        effect_high=high,
        q_value=pairs["q_value"],
        articles_from=articles_from,
        articles_to=articles_to,
        value_from=pairs["earlier"] / articles_from,
        value_to=pairs["later"] / articles_to,
        neighbor=pairs["neighbor"],
        source=pairs["source"],
    )
