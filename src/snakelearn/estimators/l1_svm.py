"""L1-penalised linear SVMs, one against all."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.l1_svm import Planes, fit_l1_svms
from snakelearn.methods.l1_svm_tuning import cost_axis, tune_l1_svms
from snakelearn.methods.scaling import fit_scaler
from snakelearn.methods.splits import fold_ids


class _OneAgainstAll(ClassifierMixin, BaseEstimator):
    def decision_function(self, X: ArrayLike) -> Floats:
        """A column for each class or, of two classes, one value that speaks for the second."""
        check_is_fitted(self)
        scores = Planes(self.coef_, self.intercept_).scores(validate_data(self, X, reset=False))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1]

    def _training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        x, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("The target has only one class, and an SVM needs two or more.")
        return x, numbers

    def _keep(self, planes: Planes) -> Self:
        first = int(len(self.classes_) == 2)  # the first of two classes mirrors the second
        self.coef_, self.intercept_ = planes.coefficients[first:], planes.intercepts[first:]
        return self


class L1SVC(_OneAgainstAll):
    """For each class, minimise  ‖w‖₁ + C·Σᵢ max(1 − sᵢ(w·xᵢ + b), 0)²  on X as it is given.

    sᵢ is +1 for the class's rows and −1 for the others. This is the objective of
    `LinearSVC(penalty="l1")`, except that the intercept b is not penalised.
    """

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, numbers = self._training_rows(X, y)
        costs = np.array([_checked_cost(self.C)])
        (path,) = fit_l1_svms(x, numbers[:, None], [len(self.classes_)], costs)
        return self._keep(path.at(0))


class L1SVCCV(_OneAgainstAll):
    """`L1SVC` on standardised features, with the C of least cross-validated error.

    `Cs` are the costs to try; by default they follow the number of rows, and grow where an edge
    wins. With `smote`, the classes of each training fold are first evened out. After `fit`, `C_`
    is the choice and `cv_results_` has each error; `coef_` is on the scale of X.
    """

    def __init__(
        self,
        Cs: Sequence[float] | None = None,
        folds: int = 10,
        smote: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.Cs = Cs
        self.folds = folds
        self.smote = smote
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows of one of the `groups` stay in one fold; without them, equal rows do."""
        x, numbers = self._training_rows(X, y)
        check_consistent_length(x, groups)
        check_scalar(self.folds, "folds", Integral, min_val=2)
        if groups is None:
            units = np.unique(x, axis=0, return_inverse=True)[1].ravel()
        else:
            units = np.unique(column_or_1d(groups), return_inverse=True)[1]
        if not units.any():
            raise ValueError("Cross-validation needs two groups or two distinct rows, at least.")
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        folds = fold_ids(units, numbers, self.folds, np.random.default_rng(seed))
        costs = cost_axis(len(x), None if self.Cs is None else list(map(_checked_cost, self.Cs)))
        scaler = fit_scaler(x)
        problem = scaler(x), numbers[:, None], [len(self.classes_)], folds, costs, units
        ((tuning, planes),) = tune_l1_svms(*problem, smote_seed=seed if self.smote else None)
        self.C_, self.cv_results_ = tuning.cost, tuning.grid.drop(columns="gamma")
        slopes = planes.coefficients / scaler.scale
        return self._keep(Planes(slopes, planes.intercepts - slopes @ scaler.centre))


def _checked_cost(cost: float) -> float:
    bounds = {"min_val": 0, "max_val": np.inf, "include_boundaries": "neither"}
    return float(check_scalar(cost, "C", Real, **bounds))
