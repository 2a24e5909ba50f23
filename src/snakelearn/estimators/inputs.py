"""The checks that the estimators make of their parameters, rows and groups."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length, check_scalar, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.splits import fold_ids


def positive(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise ValueError(f"{name} must be > 0 and finite, not {value}.")
    return float(value)


def positives(name: str, values: ArrayLike) -> list[float]:
    """Of one number or of several."""
    if not np.size(values):
        raise ValueError(f"{name} must be one or more numbers, but is empty.")
    return [positive(name, value) for value in np.ravel(values)]


def fold_count(name: str, value: Any) -> int:
    return check_scalar(value, name, Integral, min_val=2)


def new_rows(estimator: BaseEstimator, X: ArrayLike) -> Floats:
    """Rows for a fitted estimator, which must have the columns that it was fitted to."""
    check_is_fitted(estimator)
    return validate_data(estimator, X, dtype=np.float64, reset=False)


def units_of(x: Floats, groups: ArrayLike | None, *, join_copies: bool = False) -> Ints:
    """Each row's group, from 0. Without `groups`, it is the row alone or the row and its copies."""
    if groups is not None:
        check_consistent_length(x, groups)
        return np.unique(column_or_1d(groups), return_inverse=True)[1]
    if join_copies:
        return np.unique(x, axis=0, return_inverse=True)[1].ravel()
    return np.arange(len(x))


def deal_folds(units: Ints, strata: Ints | None, count: int, seed: int | None) -> Ints:
    return numbered_folds(fold_ids(units, strata, count, np.random.default_rng(seed)))


def numbered_folds(folds: ArrayLike) -> Ints:
    distinct, numbers = np.unique(folds, return_inverse=True)
    if len(distinct) < 2:
        raise ValueError("Cross-validation needs more than 1 sample, distinct row, group or fold.")
    return numbers
