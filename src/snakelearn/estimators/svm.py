"""Support vector machines as scikit-learn estimators. Neither scales the features."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar, compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.smo import TOLERANCE
from snakelearn.methods.splits import fold_ids
from snakelearn.methods.svm import fit_svm, total_variance
from snakelearn.methods.svm_tuning import tune_svms


class _Machine(ClassifierMixin, BaseEstimator):
    kernel: str
    against_all: bool

    def _prepare(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
        if self.kernel not in ("linear", "rbf"):
            raise ValueError(f"kernel must be 'linear' or 'rbf', not {self.kernel!r}.")
        x, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("An SVM needs two or more classes, but there is only one class.")
        return x, numbers

    def _fit(self, x: Floats, y: Ints, cost: float, gamma: float | None, **options: Any) -> Self:
        self.C_, self.gamma_ = cost, gamma
        self.svm_ = fit_svm(x, y, cost, gamma, against_all=self.against_all, **options)
        self.support_ = self.svm_.support
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes, f(x) + b, which is positive for the second. For more, each class's
        votes or, with `against_all`, its decision value."""
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float64, reset=False)
        return self.svm_.decisions(x)[:, -1] if len(self.classes_) == 2 else self.svm_.scores(x)

    def predict(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float64, reset=False)
        return self.classes_[self.svm_.predict(x)]


class SVM(_Machine):
    """Minimise ½‖f‖² + C·Σ wᵢ(1 − yᵢ(f(xᵢ) + b))₊, as libsvm does.

    `kernel` is `linear` or `rbf`, exp(−γ‖x − x′‖²). By default γ is 1 over the sum of the features'
    variances. Classes meet one against one and vote or, with `against_all`, each meets the rest.
    wᵢ is 1 or the row's `class_weight`: a dict by class, or `balanced`. `tol` bounds the violation
    of the optimality conditions.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | None = None,
        against_all: bool = False,
        class_weight: dict[Any, float] | str | None = None,
        tol: float = TOLERANCE,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.against_all = against_all
        self.class_weight = class_weight
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, numbers = self._prepare(X, y)
        gamma = 1 / total_variance(x) if self.gamma is None else self.gamma
        for name, value in (("C", self.C), ("gamma", gamma), ("tol", self.tol)):
            _check_positive(name, [value])
        gamma_in_use = float(gamma) if self.kernel == "rbf" else None
        classes = self.classes_
        by_class = compute_class_weight(self.class_weight, classes=classes, y=classes[numbers])
        _check_positive("class_weight", list(by_class))
        options = {"weights": by_class[numbers].astype(float), "tolerance": float(self.tol)}
        return self._fit(x, numbers, float(self.C), gamma_in_use, **options)


class SVMCV(_Machine):
    """`SVM` at the C and γ of least error in stratified `cv`-fold cross-validation.

    The default grids follow the data's scale, and are extended if the best value is at an edge.
    The choice is `C_` and `gamma_`; `cv_results_` has the error and its standard error at each
    point. Rows that share a value of `groups` or, without it, are equal stay in one fold.
    """

    def __init__(
        self,
        Cs: Sequence[float] | None = None,
        kernel: str = "rbf",
        gammas: Sequence[float] | None = None,
        against_all: bool = False,
        cv: int = 10,
        random_state: int | None = 0,
    ) -> None:
        self.Cs = Cs
        self.kernel = kernel
        self.gammas = gammas
        self.against_all = against_all
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        x, numbers = self._prepare(X, y)
        check_scalar(self.cv, "cv", Integral, min_val=2)
        check_consistent_length(x, groups)
        for name, values in (("Cs", self.Cs), ("gammas", self.gammas)):
            if values is not None:
                _check_positive(name, list(np.ravel(values)))
        units = np.unique(x, axis=0, return_inverse=True)[1] if groups is None else np.ravel(groups)
        folds = fold_ids(units, numbers, self.cv, np.random.default_rng(self.random_state))
        if folds.max() == 0:
            raise ValueError("Cross-validation needs two or more groups, or distinct rows.")
        (tuning,) = tune_svms(
            x,
            numbers,
            folds,
            self.kernel,
            self.Cs,
            self.gammas,
            against_all=self.against_all,
            units=units,
        )
        self.cv_results_ = tuning.grid
        return self._fit(x, numbers, tuning.cost, tuning.gamma)


def _check_positive(name: str, values: list[float]) -> None:
    if not (values and all(isinstance(value, Real) and 0 < value < np.inf for value in values)):
        raise ValueError(f"{name} must be positive and finite, not {', '.join(map(str, values))}.")
