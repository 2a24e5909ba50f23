"""The inner folds on which a classifier of a comparison is tuned."""

import numpy as np

from snakelearn.arrays import Bools, Ints
from snakelearn.methods.splits import fold_ids

# More validation rows than this hardly change which value wins.
ENOUGH_ROWS = 2000


def validation_sets(units: Ints, y: Ints, folds: int, rng: np.random.Generator) -> list[Bools]:
    """Each fold's rows. A long table has more, smaller folds, and only enough of them are used.

    There are none if all rows are one unit.
    """
    folds = min(max(folds, len(y) // ENOUGH_ROWS), len(np.unique(units)))
    if folds < 2:
        return []
    fold = fold_ids(units, y, folds, rng)
    used = np.searchsorted(np.bincount(fold).cumsum(), ENOUGH_ROWS) + 1
    return [fold == number for number in range(min(used, folds))]
