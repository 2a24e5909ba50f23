"""The lasso, the elastic net and the adaptive lasso, as glmnet and cv.glmnet define them.

With columns standardised (divisor n) and penalty factors wⱼ rescaled to sum to p, they minimise
    ‖y − b₀ − Xb‖²/2n + λ Σⱼ wⱼ (α|bⱼ| + (1 − α) bⱼ² / (2 sd(y))).
"""

import numpy as np

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.paths import (
    Fit,
    Path,
    TunedPath,
    interpolate,
    relative_grid,
    rows_of_folds,
    tuned,
)
from snakelearn.methods.training_sets import TrainingSet, training_sets

# Bounds on the square of any coordinate's remaining step, as a share of the variance of y.
GLMNET_TOLERANCE = 1e-7
EXACT = 1e-20
# A ridge path has no λ that selects nothing, so it starts where this α would.
_LEAST_ALPHA = 1e-3


class LassoData:
    """Finite `x` and `y`, prepared once for any number of methods, which never affect each other.

    `folds` numbers each row's fold and is needed only to cross-validate. Everywhere, `alpha` is
    the L1 share of the penalty and `factors` weighs each column's penalty: 0 frees the column
    and infinity leaves it out.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        folds: Ints | None = None,
        *,
        standardize: bool = True,
        tolerance: float = EXACT,
    ) -> None:
        self.x = np.ascontiguousarray(x, dtype=float)
        self.y = np.ascontiguousarray(y, dtype=float)
        self.tolerance = float(tolerance)
        self._folds = [] if folds is None else rows_of_folds(folds)
        self._whole, *self._parts = training_sets(self.x, self.y, self._folds, standardize)

    def adaptive_factors(self) -> Floats:
        """1/|b| for the standardised least-squares b.

        When p ≥ n, b is the ridge fit with penalty p/n: the posterior mean if signal and noise
        are alike in size. Otherwise a trace of ridge shares b among collinear columns.
        """
        rows, columns = self.x.shape
        ridge = columns / rows if columns >= rows else 1e-9
        with np.errstate(divide="ignore"):
            return 1 / np.abs(self._whole.problem.ridge_fit(ridge))

    def path(
        self, alpha: float = 1.0, factors: Floats | None = None, lambdas: Floats | None = None
    ) -> Path:
        """The fits at descending `lambdas`, or along glmnet's grid until it stops."""
        return self._path(self._whole, self._penalties(alpha, factors), lambdas)

    def fit(self, penalty: float, alpha: float = 1.0, factors: Floats | None = None) -> Fit:
        """The fit at one λ, reached along the grid, which is faster than starting there."""
        grid = (
            self._grid(self._whole, self._penalties(alpha, factors)[2])[::2] * self._whole.y_scale
        )
        return self.path(alpha, factors, np.append(grid[grid > penalty], penalty)).fit()

    def cross_validate(
        self, alpha: float = 1.0, factors: Floats | None = None, lambdas: Floats | None = None
    ) -> TunedPath:
        """The path with its mean squared error. Each fold has its own scaling and default grid."""
        penalties = self._penalties(alpha, factors)
        path = self._path(self._whole, penalties, lambdas)
        predictions = np.empty((len(path.lambdas), len(self.y)))
        first = 0
        for part, rows in zip(self._parts, self._folds, strict=True):
            own, betas = self._solve(part, penalties, lambdas)
            z = (self.x[rows] - part.x_mean) * (part.inverse_scale * part.y_scale)
            interpolate(own, betas @ z.T + part.y_mean, path.lambdas, predictions, first)
            first += len(rows)
        losses = (predictions - self.y[np.concatenate(self._folds)]) ** 2
        return tuned(path, losses, np.array([len(rows) for rows in self._folds]))

    def _penalties(self, alpha: float, factors: Floats | None) -> tuple[Floats, Floats, Floats]:
        """Each column's L1 and ridge penalty for λ = 1, and the L1 penalty that sets the grid."""
        factors = np.ones(self.x.shape[1]) if factors is None else np.asarray(factors, dtype=float)
        left_out = np.isinf(factors)
        factors = np.where(left_out, 1, factors)
        factors /= factors.mean() or 1
        l1, barred = alpha * factors, np.where(left_out, np.inf, 0)
        return l1 + barred, (1 - alpha) * factors, max(alpha, _LEAST_ALPHA) * factors + barred

    def _path(
        self, part: TrainingSet, penalties: tuple[Floats, Floats, Floats], lambdas: Floats | None
    ) -> Path:
        lambdas, betas = self._solve(part, penalties, lambdas)
        coefficients = betas * (part.inverse_scale * part.y_scale)
        return Path(lambdas, part.y_mean - coefficients @ part.x_mean, coefficients)

    def _solve(
        self, part: TrainingSet, penalties: tuple[Floats, Floats, Floats], lambdas: Floats | None
    ) -> tuple[Floats, Floats]:
        """The λ on the scale of y, and the standardised coefficients."""
        l1, ridge, grid_l1 = penalties
        stops = lambdas is None
        steps = self._grid(part, grid_l1) if lambdas is None else np.asarray(lambdas) / part.y_scale
        betas = part.problem.path(l1, ridge, steps, stops, self.tolerance)
        return steps[: len(betas)] * part.y_scale, betas

    def _grid(self, part: TrainingSet, l1: Floats) -> Floats:
        gradient = part.problem.linear
        if not l1.all():
            free = np.flatnonzero(l1 == 0)
            block = part.problem.block(free)
            gradient = gradient - np.linalg.lstsq(block[:, free], gradient[free])[0] @ block
            l1 = np.where(l1 == 0, np.inf, l1)
        top = np.abs(gradient / l1).max() or 1.0
        return top * relative_grid(part.rows, len(l1))
