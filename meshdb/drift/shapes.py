"""Describe the series behind an alert as a step, a trend or a blip."""

from collections.abc import Sequence

import numpy as np

from meshdb.drift.counts import Floats, Ints

STEP, TREND, BLIP = "step", "trend", "blip"


def shapes(years: Sequence[int], counts: Floats, totals: Floats, year_from: Ints, year_to: Ints) -> list[str | None]:
    """The best of the three fits to each row of shares, `counts / totals`; None with fewer than three years.

    Each fit has two parameters, so the least weighted error wins. A step or a blip must fall within the alert's own
    years. A change in the first or last year is called a step, since nothing shows that it reverted.
    """
    at = np.asarray(years)
    # The square root gives counts a variance that depends on their total alone.
    values = np.sqrt(counts / np.maximum(totals, 1))
    names, errors = [TREND], [_error(values, totals, at - at.mean())]
    for year in at[1:]:
        names.append(STEP)
        errors.append(np.where((year_from < year) & (year <= year_to), _error(values, totals, at >= year), np.inf))
    for year in at[1:-1]:
        names.append(BLIP)
        errors.append(np.where((year_from == year) | (year_to == year), _error(values, totals, at == year), np.inf))
    enough = np.count_nonzero(totals, axis=1) >= 3
    return [names[best] if known else None for best, known in zip(np.argmin(errors, axis=0), enough, strict=True)]


def _error(values: Floats, weights: Floats, pattern: np.ndarray) -> Floats:
    """Each row's weighted squared error around its best line in `pattern`."""

    def centred(series: Floats) -> Floats:
        mean: Floats = (weights * series).sum(axis=1, keepdims=True) / np.maximum(weights.sum(axis=1, keepdims=True), 1)
        return series - mean

    x, y = centred(pattern.astype(np.float64)), centred(values)
    fitted = (weights * x * y).sum(axis=1) ** 2 / np.maximum((weights * x * x).sum(axis=1), 1e-12)
    error: Floats = (weights * y * y).sum(axis=1) - fitted
    return error
