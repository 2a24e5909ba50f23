"""Elastic-net paths for standardised columns and a standardised response."""

from dataclasses import dataclass

import numpy as np

from snakelearn.arrays import Floats, Ints
from snakelearn.compiling import compiled
from snakelearn.methods.coordinate_descent import descend
from snakelearn.methods.paths import FEWEST_STEPS, LEAST_GAIN, MOST_EXPLAINED


@dataclass(frozen=True)
class GramProblem:
    """Few enough columns to hold G = XᵀX/n. `linear` is Xᵀy/n."""

    gram: Floats
    linear: Floats

    def block(self, columns: Ints) -> Floats:
        """Those rows of G."""
        return self.gram[columns]

    def ridge_fit(self, ridge: float) -> Floats:
        return np.linalg.solve(self.gram + ridge * np.eye(len(self.gram)), self.linear)

    def path(
        self, l1: Floats, ridge: Floats, lambdas: Floats, stops: bool, tolerance: float
    ) -> Floats:
        """A row of coefficients for each λ, under the penalties λ·`l1` and λ·`ridge`."""
        betas = np.empty((len(lambdas), len(l1)))
        return betas[
            : follow(self.gram, self.linear, l1, ridge, lambdas, betas, 0, stops, tolerance)
        ]


@compiled
def follow(
    gram: Floats,
    linear: Floats,
    l1: Floats,
    ridge: Floats,
    lambdas: Floats,
    betas: Floats,
    first: int,
    stops: bool,
    tolerance: float,
) -> int:
    """Fill the rows of `betas` from `first` on, and return how many rows the path then has.

    The lasso is linear in λ between its knots, so each step starts on the line through the last
    two. The gradient is affine in the coefficients and is carried along the same line.
    """
    size = len(linear)
    work = np.empty((6, size))
    beta, gradient, last_beta, last_gradient = work[0], work[1], work[2], work[3]
    step_l1, step_ridge = work[4], work[5]
    for j in range(size):
        beta[j] = betas[first - 1, j] if first > 0 else 0.0
        last_beta[j] = betas[first - 2, j] if first > 1 else 0.0
        gradient[j] = last_gradient[j] = linear[j]
    for j in range(size):
        if beta[j] != 0 or last_beta[j] != 0:
            for i in range(size):
                gradient[i] -= beta[j] * gram[j, i]
                last_gradient[i] -= last_beta[j] * gram[j, i]
    for step in range(first, len(lambdas)):
        explained = explained_before = 0.0
        for j in range(size):
            explained += beta[j] * (linear[j] + gradient[j])
            explained_before += last_beta[j] * (linear[j] + last_gradient[j])
        stalled = explained - explained_before < LEAST_GAIN * explained
        if stops and step >= FEWEST_STEPS and (stalled or explained > MOST_EXPLAINED):
            return step
        reach = 0.0
        if step > 1 and lambdas[step - 2] > lambdas[step - 1]:
            reach = (lambdas[step - 1] - lambdas[step]) / (lambdas[step - 2] - lambdas[step - 1])
            reach = min(reach, 1.0)
        for j in range(size):
            beta[j], last_beta[j] = beta[j] + reach * (beta[j] - last_beta[j]), beta[j]
        for j in range(size):
            ahead = gradient[j] + reach * (gradient[j] - last_gradient[j])
            gradient[j], last_gradient[j] = ahead, gradient[j]
        for j in range(size):
            step_l1[j] = lambdas[step] * l1[j]
            step_ridge[j] = lambdas[step] * ridge[j]
        descend(gram, gradient, beta, step_l1, step_ridge, np.bool_(False), tolerance)
        for j in range(size):
            betas[step, j] = beta[j]
    return len(lambdas)
