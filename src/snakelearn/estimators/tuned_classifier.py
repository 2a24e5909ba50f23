"""What the discriminant, density and neighbour classifiers have in common."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from snakelearn.arrays import Bools, Floats, Ints
from snakelearn.methods.tuning_folds import validation_sets


class TunedClassifier(ClassifierMixin, BaseEstimator):
    """Checks the input and numbers the classes. Subclasses see only arrays."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Tuning holds out the rows of each of `groups` together."""
        x, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        check_consistent_length(x, groups)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        units = np.arange(len(x)) if groups is None else np.asarray(groups)
        self._fit(x, numbers, np.unique(units, return_inverse=True)[1])
        return self

    def predict(self, X: ArrayLike) -> NDArray:
        x = self._rows(X)
        return self.classes_[self._predict(x)]

    def _rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=float, reset=False)

    def _fit(self, x: Floats, y: Ints, units: Ints) -> None:
        raise NotImplementedError

    def _predict(self, x: Floats) -> Ints:
        raise NotImplementedError

    def _validation(self, y: Ints, units: Ints) -> list[Bools]:
        """The folds of a subclass with the parameters `cv` and `random_state`."""
        check_scalar(self.cv, "cv", Integral, min_val=2)
        return validation_sets(units, y, self.cv, np.random.default_rng(self.random_state))
