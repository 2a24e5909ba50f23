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
