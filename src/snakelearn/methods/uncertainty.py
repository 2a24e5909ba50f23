"""Standard errors, intervals and paired tests that count each unit of rows as one draw."""

import math

import numpy as np

from snakelearn.arrays import Bools, Floats, Ints

Z_95 = 1.959964


def mean_and_se(values: Floats | Bools, units: Ints) -> tuple[float, float]:
    """The mean over rows and its cluster-robust standard error (NaN for a single unit)."""
    mean = float(np.mean(values))
    totals = _unit_totals(values - mean, units)
    if len(totals) < 2:
        return mean, math.nan
    return mean, math.sqrt(totals @ totals * len(totals) / (len(totals) - 1)) / len(values)


def proportion_interval(hits: Bools, units: Ints) -> tuple[float, float]:
    """Wilson's 95% interval, at the number of independent rows that the units are worth."""
    share, se = mean_and_se(hits, units)
    unit_count = len(np.unique(units))
    size = float(np.clip(share * (1 - share) / se**2, 1, len(hits))) if se > 1e-12 else unit_count
    if unit_count == len(hits):
        size = unit_count
    centre = share + Z_95**2 / (2 * size)
    reach = Z_95 * math.sqrt(share * (1 - share) / size + Z_95**2 / (4 * size**2))
    shrink = 1 + Z_95**2 / size
    return max((centre - reach) / shrink, 0.0), min((centre + reach) / shrink, 1.0)


def paired_p_value(first: Bools, second: Bools, units: Ints) -> float:
    """Exact two-sided test that two methods err equally often, by flipping each unit's sign.

    When every row is its own unit, this is McNemar's exact test.
    """
    leads = np.rint(_unit_totals(first.astype(float) - second, units)).astype(int)
    # The distribution of the total size of those leads that a coin gives to the first method.
    chance = np.zeros(np.abs(leads).sum() + 1)
    chance[0] = 1.0
    for size in np.abs(leads[leads != 0]):
        chance[size:] += chance[:-size].copy()
        chance /= 2
    smaller_side = min(leads[leads > 0].sum(), -leads[leads < 0].sum())
    return min(2 * float(chance[: smaller_side + 1].sum()), 1.0)


def _unit_totals(values: Floats, units: Ints) -> Floats:
    return np.bincount(np.unique(units, return_inverse=True)[1], weights=values).astype(float)
