"""Cross-validate SVMs over a grid of C and γ, with one kernel matrix for each γ.

All folds, classes and labels share that matrix. A row whose fold is negative is never held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.grids import Axis, search_grid
from snakelearn.methods.svm import Space, contests, shared_problems, total_variance
from snakelearn.methods.svm_binary import decide, fit_path
from snakelearn.methods.uncertainty import mean_and_se


class CrossValidation:
    """Out-of-fold predictions of one label (a vector) or several (the columns of `labels`)."""

    def __init__(self, x: Floats, labels: Ints, folds: Ints, against_all: bool = False) -> None:
        order = np.argsort(folds, kind="stable")  # so that each fold is a slice
        self._original_order = np.argsort(order)
        self._space = Space(x[order])
        self._labels = labels.reshape(len(x), -1)[order]
        self._classes = self._labels.max(axis=0) + 1
        self._contests = [contests(classes, against_all) for classes in self._classes]
        self._folds = folds[order]
        self._held = {
            fold: slice(*np.searchsorted(self._folds, [fold, fold + 1]))
            for fold in np.unique(folds[folds >= 0])
        }

    def scores(self, costs: Floats, gamma: float | None) -> list[Floats]:
        """For each label, [class, cost, row]: votes or, against all, decision values."""
        rising = np.argsort(costs)
        costs = self._space.costs(costs, gamma)[rising]
        kernel = self._space.under(gamma)
        shape = len(costs), len(self._labels)
        scores = [np.zeros((classes, *shape), np.float32) for classes in self._classes]
        for rows, signs, uses in shared_problems(self._labels, self._contests):
            problem, fold_of_row = kernel.take(rows), self._folds[rows]
            decisions = np.zeros(shape)
            for fold, held in self._held.items():
                path = fit_path(problem, signs * (fold_of_row != fold), costs)
                decisions[rising, held] = decide(kernel, path, rows, held)
            for label, position, flip in uses:
                self._contests[label][position].award(flip * decisions, scores[label])
        return [label_scores[..., self._original_order] for label_scores in scores]

    def predictions(self, costs: Floats, gammas: Floats | None) -> Ints:
        """Classes, as [cost, gamma, label, row]. The linear kernel has one gamma."""
        by_gamma = [
            [scores.argmax(axis=0).astype(np.int16) for scores in self.scores(costs, gamma)]
            for gamma in ([None] if gammas is None else gammas)
        ]
        return np.moveaxis(np.array(by_gamma), 2, 0)


@dataclass(frozen=True)
class Tuning:
    """The choice for one label. For the linear kernel, `gamma` is None."""

    cost: float
    gamma: float | None
    grid: pd.DataFrame  # C, gamma (NaN if linear), error and error_se at each point
    predictions: Ints  # out of fold, at the choice
    extended: bool  # the default grid was widened
    at_edge: bool  # and the best value still lies at its edge


def default_costs(x: Floats, kernel: str) -> Floats:
    """Half decades. The linear kernel grows with the square of the data's scale, so C shrinks."""
    if kernel == "linear":
        return np.logspace(-2, 3, 11) / total_variance(x)
    return np.logspace(-1, 2, 7)


def default_gammas(x: Floats) -> Floats:
    """Half decades around the reciprocal of the total variance."""
    return np.logspace(-2, 1, 7) / total_variance(x)


def tune_svms(
    x: Floats,
    labels: Ints,
    folds: Ints,
    kernel: str = "rbf",
    costs: Sequence[float] | Axis | None = None,
    gammas: Sequence[float] | Axis | None = None,
    *,
    against_all: bool = False,
    units: Ints | None = None,
) -> list[Tuning]:
    """For each label, the C and γ of least error. Ties go to the smaller C, then the smaller γ.

    Default grids, and those given as an `Axis`, are extended where an edge wins.
    """
    validation = CrossValidation(x, labels, folds, against_all)
    truth = labels.reshape(len(x), -1).T
    units = np.arange(len(x)) if units is None else units
    linear, held = kernel == "linear", folds >= 0
    axes = [
        _axis(costs, default_costs(x, kernel)),
        Axis(np.array([np.nan]), 0) if linear else _axis(gammas, default_gammas(x)),
    ]
    search = search_grid(
        lambda cost, gamma: validation.predictions(cost, None if linear else gamma),
        axes,
        lambda predicted: ((predicted != truth) & held).sum(axis=-1),
    )
    points = pd.MultiIndex.from_product(search.grids, names=["C", "gamma"]).to_frame(index=False)
    tunings = []
    for label, best in enumerate(search.best):
        predicted = search.outcomes[:, :, label]
        wrong = (predicted != truth[label]).reshape(len(points), -1)
        error, se = np.transpose([mean_and_se(row[held], units[held]) for row in wrong])
        cost, gamma = (float(grid[at]) for grid, at in zip(search.grids, best, strict=True))
        tunings.append(
            Tuning(
                cost,
                None if linear else gamma,
                points.assign(error=error, error_se=se),
                predicted[best].astype(np.int64),
                search.extended,
                search.at_edge,
            )
        )
    return tunings


def _axis(given: Sequence[float] | Axis | None, default: Floats) -> Axis:
    if given is None:
        return Axis(default)
    return given if isinstance(given, Axis) else Axis(np.unique(given), extensions=0)
