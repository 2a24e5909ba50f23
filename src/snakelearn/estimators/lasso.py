"""The lasso family as scikit-learn estimators, with glmnet's conventions.

`penalty` is glmnet's λ. Columns are standardised inside the fit (divisor n) unless `standardize`
is false, the intercept is free, and `coef_` is on the data's own scale.

Those that cross-validate take `folds`: a count, or each row's fold. With a count, rows are dealt
at random under `random_state`, and rows that share a value of `groups` stay together. `rule` is
"min" or "1se". They set `penalty_`, and `penalties_`, `cv_error_`, `cv_se_` and `coef_path_`.
"""

from numbers import Integral, Real
from typing import Self, get_args

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_consistent_length, check_scalar
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from snakelearn.arrays import Bools, Floats, Ints
from snakelearn.methods.lasso import LassoData
from snakelearn.methods.logistic import logistic_fit, probability, tune_logistic
from snakelearn.methods.paths import Fit, Rule, TunedPath
from snakelearn.methods.splits import fold_ids


class _Linear(BaseEstimator):
    def _linear_predictor(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        x = validate_data(self, X, dtype=np.float64, reset=False)
        return (x @ self.coef_.T + self.intercept_).ravel()


class _CrossValidated:
    def __init__(
        self,
        *,
        folds: int | ArrayLike = 10,
        rule: Rule = "min",
        standardize: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.folds = folds
        self.rule = rule
        self.standardize = standardize
        self.random_state = random_state

    def _fold_ids(self, x: Floats, strata: Ints | None, groups: ArrayLike | None) -> Ints:
        if self.rule not in get_args(Rule):
            raise ValueError(f"`rule` must be 'min' or '1se', not {self.rule!r}.")
        folds = np.asarray(self.folds)
        if not folds.ndim:
            count = check_scalar(self.folds, "folds", Integral, min_val=2)
            units = np.arange(len(x)) if groups is None else np.asarray(groups)
            folds = fold_ids(units, strata, count, np.random.default_rng(self.random_state))
        check_consistent_length(x, folds)
        distinct, ids = np.unique(folds, return_inverse=True)
        if len(distinct) < 2:
            raise ValueError("Cross-validation needs more than 1 sample, group or fold.")
        return ids

    def _choose(self, tuning: TunedPath) -> float:
        self.penalties_, self.coef_path_ = tuning.path.lambdas, tuning.path.coefficients
        self.cv_error_, self.cv_se_ = tuning.error, tuning.se
        self.penalty_ = tuning.penalty(self.rule)
        return self.penalty_


class _LeastSquares(RegressorMixin, _Linear):
    l1_ratio: float = 1.0
    penalty_factors: ArrayLike | None = None
    standardize: bool
    _adaptive = False

    def predict(self, X: ArrayLike) -> Floats:
        return self._linear_predictor(X)

    def _shape(self, data: LassoData) -> tuple[float, Floats | None]:
        alpha = check_scalar(self.l1_ratio, "l1_ratio", Real, min_val=0, max_val=1)
        if self.penalty_factors is None:
            return alpha, data.adaptive_factors() if self._adaptive else None
        factors = np.asarray(self.penalty_factors, dtype=float)
        if factors.shape != data.x.shape[1:] or not (factors >= 0).all():
            raise ValueError("`penalty_factors` needs one number, 0 or more, for each feature.")
        return alpha, factors


class Lasso(_LeastSquares):
    """Minimise ‖y − b₀ − Xb‖²/2n + penalty·Σ wⱼ|bⱼ|.

    The wⱼ are `penalty_factors` rescaled to sum to p: 0 frees a column and infinity leaves it out.
    """

    def __init__(
        self,
        penalty: float = 0.01,
        *,
        penalty_factors: ArrayLike | None = None,
        standardize: bool = True,
    ) -> None:
        self.penalty = penalty
        self.penalty_factors = penalty_factors
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        penalty = _positive(self.penalty)
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        data = LassoData(x, target, standardize=self.standardize)
        self.intercept_, self.coef_ = data.fit(penalty, *self._shape(data))
        return self


class ElasticNet(Lasso):
    """Minimise ‖y − b₀ − Xb‖²/2n + penalty·Σ wⱼ(α|bⱼ| + (1 − α)bⱼ²/(2·sd(y))), α = `l1_ratio`.

    The divisor sd(y) is glmnet's; scikit-learn's ElasticNet has none.
    """

    def __init__(
        self,
        penalty: float = 0.01,
        *,
        l1_ratio: float = 0.5,
        penalty_factors: ArrayLike | None = None,
        standardize: bool = True,
    ) -> None:
        super().__init__(penalty, penalty_factors=penalty_factors, standardize=standardize)
        self.l1_ratio = l1_ratio


class AdaptiveLasso(Lasso):
    """`Lasso` with wⱼ ∝ 1/|bⱼ| for the least-squares b (ridge when p ≥ n)."""

    _adaptive = True

    def __init__(self, penalty: float = 0.01, *, standardize: bool = True) -> None:
        self.penalty = penalty
        self.standardize = standardize


class LassoCV(_CrossValidated, _LeastSquares):
    """`Lasso` with the penalty chosen by mean squared error, as cv.glmnet chooses it."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        x, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        data = LassoData(x, target, self._fold_ids(x, None, groups), standardize=self.standardize)
        shape = self._shape(data)
        self.intercept_, self.coef_ = data.fit(self._choose(data.tune(*shape)), *shape)
        return self


class ElasticNetCV(LassoCV):
    """`ElasticNet` with the penalty chosen by mean squared error, as cv.glmnet chooses it."""

    def __init__(
        self,
        *,
        l1_ratio: float = 0.5,
        folds: int | ArrayLike = 10,
        rule: Rule = "min",
        standardize: bool = True,
        random_state: int | None = 0,
    ) -> None:
        super().__init__(folds=folds, rule=rule, standardize=standardize, random_state=random_state)
        self.l1_ratio = l1_ratio


class AdaptiveLassoCV(LassoCV):
    """`AdaptiveLasso`, tuned. The weights come from all rows, so `cv_error_` is optimistic."""

    _adaptive = True


class _Logistic(ClassifierMixin, _Linear):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds of the second class."""
        return self._linear_predictor(X)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return probability(np.outer(self.decision_function(X), [-1, 1]))

    def predict(self, X: ArrayLike) -> np.ndarray:
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def _read(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Bools]:
        x, labels = validate_data(self, X, y, dtype=np.float64)
        kind = type_of_target(labels, input_name="y", raise_unknown=True)
        if kind != "binary":
            raise ValueError(f"Only binary classification is supported, and y is {kind}.")
        self.classes_, positions = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Two classes are needed, and y has one class.")
        return x, positions == 1

    def _keep(self, fit: Fit) -> Self:
        self.intercept_, self.coef_ = np.array([fit.intercept]), fit.coefficients[None]
        return self


class LogisticLasso(_Logistic):
    """Minimise the mean negative log-likelihood + penalty·‖b‖₁, so C = 1/(n·penalty)."""

    def __init__(self, penalty: float = 0.01, *, standardize: bool = True) -> None:
        self.penalty = penalty
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, positive = self._read(X, y)
        return self._keep(
            logistic_fit(x, positive, _positive(self.penalty), standardize=self.standardize)
        )


class LogisticLassoCV(_CrossValidated, _Logistic):
    """`LogisticLasso` with the penalty chosen by deviance, in stratified folds."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        x, positive = self._read(X, y)
        folds = self._fold_ids(x, positive.astype(int), groups)
        if min(len(np.unique(folds[rows])) for rows in (positive, ~positive)) < 2:
            raise ValueError("Each class must have rows in two folds or more.")
        tuning = tune_logistic(x, positive, folds, self.standardize)
        return self._keep(
            logistic_fit(x, positive, self._choose(tuning), standardize=self.standardize)
        )


def _positive(penalty: float) -> float:
    if not 0 < check_scalar(penalty, "penalty", Real) < np.inf:
        raise ValueError(f"`penalty` must be positive and finite, not {penalty}.")
    return penalty
