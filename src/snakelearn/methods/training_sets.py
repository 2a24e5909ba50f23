"""Standardised least-squares problems for all the rows, and for all but each fold."""

from typing import NamedTuple

import numpy as np

from snakelearn.arrays import Bools, Floats, Ints
from snakelearn.methods.gaussian_path import GramProblem
from snakelearn.methods.wide_path import WideProblem

# Rows are centred in pieces of about this many values, which stay in the processor's cache.
_PIECE = 2**17
# Moments taken about the mean of all rows lose digits where a fold held nearly all the spread.
_LEAST_SPREAD_LEFT = 1e-6


class TrainingSet(NamedTuple):
    problem: GramProblem | WideProblem
    rows: int
    x_mean: Floats
    inverse_scale: Floats  # 0 for a constant column
    y_mean: float
    y_scale: float


def training_sets(x: Floats, y: Floats, folds: list[Ints], standardize: bool) -> list[TrainingSet]:
    """The set of all rows, then the set without each of `folds`, which partition the rows."""
    rows, columns = x.shape
    if columns <= 300 or (columns <= 1500 and columns <= rows and len(folds) * columns**2 < 3e7):
        return _gram_sets(x, y, folds, standardize)
    kept = np.ones((1 + len(folds), rows), dtype=bool)
    for row, fold in zip(kept[1:], folds, strict=True):
        row[fold] = False
    return _wide_sets(x, y, kept, standardize)


def _gram_sets(x: Floats, y: Floats, folds: list[Ints], standardize: bool) -> list[TrainingSet]:
    """Each fold's sums of products are subtracted from the total."""
    everything = np.arange(len(x))
    centre = np.append(x.mean(axis=0), y.mean())
    parts = np.array([_products(x, y, rows, centre) for rows in folds or [everything]])
    total = parts.sum(axis=0, keepdims=True)
    sums = np.concatenate([total, total - parts]) if folds else total
    means, covariances = _moments(sums, centre)
    variances = covariances.diagonal(axis1=1, axis2=2)
    for fold in np.flatnonzero((variances[1:] < _LEAST_SPREAD_LEFT * variances[0]).any(axis=1)):
        rows = np.delete(everything, folds[fold])
        centre = np.append(x[rows[0]], y[rows[0]])
        means[1 + fold], covariances[1 + fold] = _moments(_products(x, y, rows, centre), centre)

    inverse = _inverse_scales(means, variances)
    if not standardize:
        inverse[:, :-1] = inverse[:, :-1] > 0
    y_scales = np.sqrt(np.maximum(variances[:, -1], 0))
    covariances = covariances * inverse[:, :, None] * inverse[:, None, :]
    grams, linears = covariances[:, :-1, :-1].copy(), covariances[:, -1, :-1].copy()
    return [
        TrainingSet(
            GramProblem(gram, linear), int(count), mean[:-1], scale[:-1], mean[-1], y_scale or 1.0
        )
        for gram, linear, count, mean, scale, y_scale in zip(
            grams, linears, sums[:, -1, -1], means, inverse, y_scales, strict=True
        )
    ]


def _products(x: Floats, y: Floats, rows: Ints, centre: Floats) -> Floats:
    """ZᵀZ over these rows, for Z = [x − centre, y − centre, 1]."""
    width = x.shape[1] + 2
    length = max(_PIECE // width, 500)
    total = np.zeros((width, width))
    for start in range(0, len(rows), length):
        piece = rows[start : start + length]
        z = np.ones((len(piece), width))
        z[:, :-2], z[:, -2] = x[piece] - centre[:-1], y[piece] - centre[-1]
        total += z.T @ z
    return total


def _moments(sums: Floats, centre: Floats) -> tuple[Floats, Floats]:
    """Means and covariances from `_products`, or from a stack of them."""
    averages = sums[..., :-1] / sums[..., -1:, -1:]
    shift = averages[..., -1, :]
    return centre + shift, averages[..., :-1, :] - shift[..., None] * shift[..., None, :]


def _inverse_scales(means: Floats, variances: Floats) -> Floats:
    return 1 / np.sqrt(np.where(variances > (1e-13 * means) ** 2, variances, np.inf))


def _wide_sets(x: Floats, y: Floats, kept: Bools, standardize: bool) -> list[TrainingSet]:
    counts = kept.sum(axis=1)
    shares = kept / counts[:, None]
    y_means = shares @ y
    ys = y - y_means[:, None]
    y_variances = (shares * ys**2).sum(axis=1)
    ys *= _inverse_scales(y_means, y_variances)[:, None]

    means, variances, linears = np.zeros((3, len(kept), x.shape[1]))
    width = max(_PIECE // len(x), 16)
    for start in range(0, x.shape[1], width):
        columns = slice(start, start + width)
        piece = x[:, columns] - x[0, columns]
        shift, linears[:, columns] = np.split(np.concatenate([shares, shares * ys]) @ piece, 2)
        means[:, columns] = shift + x[0, columns]
        variances[:, columns] = shares @ np.square(piece, out=piece) - shift**2
    doubtful = variances < _LEAST_SPREAD_LEFT * (means - x[0]) ** 2
    for fold in np.flatnonzero(doubtful.any(axis=1)):
        variances[fold, doubtful[fold]] = x[:, doubtful[fold]][kept[fold]].var(axis=0)

    inverse = _inverse_scales(means, variances)
    if not standardize:
        inverse = np.sign(inverse)
    return [
        TrainingSet(
            WideProblem(x, shares[k], means[k], inverse[k], ys[k], linears[k] * inverse[k]),
            int(counts[k]),
            means[k],
            inverse[k],
            y_means[k],
            np.sqrt(y_variances[k]) or 1.0,
        )
        for k in range(len(kept))
    ]
