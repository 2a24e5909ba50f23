"""One numerical check of a derivation."""

from typing import NamedTuple, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike

ROUNDING = 1e-10  # the tolerance of an identity
SOLVER = 1e-6  # of an answer found by iteration
STANDARD_ERRORS = 5  # of a Monte Carlo estimate: wide enough to hold under any seed in practice


class Check(NamedTuple):
    claim: str
    expected: SupportsFloat
    computed: SupportsFloat
    tolerance: float = ROUNDING


def agree(claim: str, first: ArrayLike, second: ArrayLike, tolerance: float = ROUNDING) -> Check:
    """A check that two arrays are equal, by their largest difference."""
    gap = float(np.abs(np.subtract(first, second)).max())
    return Check(f"{claim}: largest difference", 0, gap, tolerance)
