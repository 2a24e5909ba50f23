"""Kernel ridge regression: minimise (1/n)·Σ(yᵢ − f(xᵢ))² + λ‖f‖², so that (K + nλI)α = y."""

from typing import NamedTuple

import numpy as np

from snakelearn.arrays import Floats


class RidgePath(NamedTuple):
    """One column for each λ."""

    coefficients: Floats
    left_out_residuals: Floats  # yᵢ less its prediction from the other rows, at the same nλ
    degrees_of_freedom: Floats  # the trace of the smoother matrix


def ridge_path(gram: Floats, y: Floats, penalties: Floats) -> RidgePath:
    """One eigendecomposition solves every λ, and gives leave-one-out in closed form."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    eigenvalues = np.maximum(eigenvalues, 0)
    gains = 1 / np.add.outer(eigenvalues, len(y) * np.asarray(penalties))
    coefficients = vectors @ (gains * (y @ vectors)[:, None])
    residuals = coefficients / (np.square(vectors, out=vectors) @ gains)
    return RidgePath(coefficients, residuals, eigenvalues @ gains)


def ridge_coefficients(gram: Floats, y: Floats, penalty: float) -> Floats:
    """α for one λ, by a Cholesky factorisation, which costs a tenth as much as the path."""
    from scipy.linalg import cho_factor, cho_solve

    system = gram.copy()
    system[np.diag_indices_from(system)] += len(y) * penalty
    try:
        factor = cho_factor(system.T, lower=True, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:  # nλ is below the rounding error of K
        return ridge_path(gram, y, np.array([penalty])).coefficients[:, 0]
    return cho_solve(factor, y, check_finite=False)
