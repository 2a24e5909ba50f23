"""Two-class SVMs along a rising sequence of costs, each by the solver that suits its size."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.kernels import Kernel, gaussian, squared_distances
from snakelearn.methods.smo import TOLERANCE, optimise, survey
from snakelearn.methods.svm_interior import interior_nanoseconds, solve_linear

# Distances, kernel and one pair's part of it then take at most 600 MB.
MOST_STORED_ROWS = 7000
# The decision value for a side whose opponent has no training row. It beats every fitted value.
CERTAIN = 1e9

_BLOCK_ROWS = 3000
_TILE_ROWS = 512


class Path(NamedTuple):
    """Fits, one for each cost."""

    coefficients: Floats  # yᵢαᵢ of each row
    intercepts: Floats
    decisions: Floats  # at each row, those of weight 0 included
    slopes: Floats  # of each feature; only the linear kernel has any


def kernel_values(x: Floats, y: Floats | None, gamma: float | None) -> Floats:
    """In single precision, as libsvm stores them. No `gamma` means the linear kernel."""
    if gamma is None:
        return Kernel("linear")(x.astype(np.float32), None if y is None else y.astype(np.float32))
    squared = squared_distances(x, y, np.float32)
    return gaussian(squared, gamma, out=squared)


def kernel_sums(coefficients: Floats, support: Floats, x: Floats, gamma: float | None) -> Floats:
    """Σⱼ coefficientsⱼ·k(supportⱼ, xᵢ) for each row of `x`, in bounded memory."""
    if gamma is None:
        return coefficients @ support @ x.T
    sums = np.zeros((*coefficients.shape[:-1], len(x)))
    for columns in _tiles(len(support), 2 * _TILE_ROWS):
        for rows in _tiles(len(x), 4 * _TILE_ROWS):
            tile = kernel_values(x[rows], support[columns], gamma)
            sums[..., rows] += coefficients[..., columns] @ tile.T
    return sums


def _tiles(length: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step) for start in range(0, length, step))


@dataclass
class KernelRows:
    """Rows under one kernel. Their matrix serves every fold and class, if it fits in memory."""

    x: Floats  # centred, with a total variance of about 1, so that single precision suits it
    gamma: float | None
    given: Floats | None = None

    @cached_property
    def matrix(self) -> Floats:
        return kernel_values(self.x, None, self.gamma) if self.given is None else self.given

    def take(self, rows: Ints) -> Self:
        if len(rows) == len(self.x):
            return self
        if self.given is None:
            return type(self)(self.x[rows], self.gamma)
        part = np.empty((len(rows), len(rows)), np.float32)
        for tile in _tiles(len(rows), 64):
            self.given[rows[tile]].take(rows, axis=1, out=part[tile], mode="clip")
        return type(self)(self.x[rows], self.gamma, part)

    def decide(self, path: Path, fitted_rows: Ints, rows: slice) -> Floats:
        """The decision values at `rows` of a path that was fitted to `take(fitted_rows)`."""
        if len(fitted_rows) == len(self.x):
            return path.decisions[:, rows]
        used = np.flatnonzero(path.coefficients.any(axis=0))
        coefficients, support = path.coefficients[:, used], fitted_rows[used]
        if self.gamma is None:
            sums = path.slopes @ self.x[rows].T
        elif self.given is None:
            sums = kernel_sums(coefficients, self.x[support], self.x[rows], self.gamma)
        else:
            sums = coefficients @ self.given[support, rows]
        return sums + path.intercepts[:, None]

    def path(self, signed_weights: Floats, costs: Floats, tolerance: float = TOLERANCE) -> Path:
        """Fit each of the rising `costs`, starting from the fit before it."""
        rows, features = self.x.shape
        linear = self.gamma is None
        path = Path(
            np.zeros((len(costs), rows)),
            np.zeros(len(costs)),
            np.zeros((len(costs), rows)),
            np.zeros((len(costs), features if linear else 0)),
        )
        lower, upper = np.minimum(signed_weights, 0.0), np.maximum(signed_weights, 0.0)
        if not (lower.any() and upper.any()):
            path.intercepts[:] = path.decisions[:] = CERTAIN * np.sign(signed_weights.sum())
            return path
        # SMO may spend what the interior-point method would, and then hands over to it.
        budget = interior_nanoseconds(rows, features) if linear else np.inf
        solved = self._by_smo(path, lower, upper, costs, tolerance, budget)
        if linear:
            path.slopes[:] = path.coefficients @ self.x
            self._by_interior_point(path, signed_weights, costs, solved)
        return path

    def _by_smo(
        self,
        path: Path,
        lower: Floats,
        upper: Floats,
        costs: Floats,
        tolerance: float,
        budget: float,
    ) -> int:
        """Fill in `path`, and say how many costs were solved before one went over `budget`."""
        signs = np.sign(lower + upper)
        share, residual = np.zeros(len(signs)), signs.copy()
        for position, cost in enumerate(costs):
            if position:
                # Start from the old multipliers or from all scaled with C, whichever is better.
                ratio, sums = cost / costs[position - 1], signs - residual
                if 2 * (share @ signs) >= (1 + ratio) * (share @ sums):
                    residual = signs - ratio * sums
                else:
                    share /= ratio
            problem = cost, lower, upper, share, residual, tolerance, budget
            stored = len(share) <= MOST_STORED_ROWS
            if (optimise(self.matrix, *problem) if stored else self._in_blocks(*problem)) < 0:
                return position
            intercept, _, _, at_bound = survey(lower, upper, share, residual)
            # A bound that holds no multiplier back can rise without changing the fit.
            filled = position if at_bound else slice(position, None)
            path.coefficients[filled] = cost * share
            path.intercepts[filled] = intercept
            path.decisions[filled] = signs - residual + intercept
            if not at_bound:
                break
        return len(costs)

    def _in_blocks(
        self,
        cost: float,
        lower: Floats,
        upper: Floats,
        share: Floats,
        residual: Floats,
        tolerance: float,
        budget: float,
    ) -> float:
        """As `optimise`, but with the kernel of only a block of rows in memory at a time."""
        half = _BLOCK_ROWS // 2
        while (gap := survey(lower, upper, share, residual)[1]) > tolerance:
            budget -= 2 * _BLOCK_ROWS * len(share)
            if budget < 0:
                break
            rising = np.where(share < upper, -residual, np.inf).argpartition(half)[:half]
            falling = np.where(share > lower, residual, np.inf).argpartition(half)[:half]
            block = np.union1d(rising, falling)
            matrix, solved = kernel_values(self.x[block], None, self.gamma), share[block]
            goal = max(0.7 * tolerance, 0.05 * gap)
            budget = optimise(
                matrix, cost, lower[block], upper[block], solved, residual[block], goal, budget
            )
            change = cost * (solved - share[block])
            moved = change != 0
            if not moved.any():
                break
            share[block] = solved
            residual -= kernel_sums(change[moved], self.x[block[moved]], self.x, self.gamma)
        return budget

    def _by_interior_point(
        self, path: Path, signed_weights: Floats, costs: Floats, first: int
    ) -> None:
        used = signed_weights != 0
        signs, weights = np.sign(signed_weights[used]), np.abs(signed_weights[used])
        for position in range(first, len(costs)):
            slopes, intercept, alpha = solve_linear(self.x[used], signs, costs[position] * weights)
            path.coefficients[position, used] = signs * alpha
            path.intercepts[position], path.slopes[position] = intercept, slopes
            path.decisions[position] = self.x @ slopes + intercept
