"""Coordinate descent on a Gram matrix: the one loop behind every sparse fit.

It minimises  ½ bᵀGb − cᵀb + Σⱼ (P(|bⱼ|; l1ⱼ) + ½ ridgeⱼ bⱼ²),  where P(t; λ) is λt or SCAD.
For least squares, G = XᵀX/n and c = Xᵀy/n. Call `solve` from Python and `descend` from
compiled code.
"""

import math

import numpy as np

from snakelearn.arrays import Floats
from snakelearn.compiling import compiled

SCAD_A = 3.7
MAX_SWEEPS = 10_000
# Added to the diagonal, relatively, so that a singular active set still gives a direction.
_DAMPING = 1e-11


def solve(
    gram: Floats,
    linear: Floats,
    l1: Floats | float,
    ridge: Floats | float = 0.0,
    *,
    scad: bool = False,
    start: Floats | None = None,
    tolerance: float = 1e-20,
) -> Floats:
    """The minimiser for G = `gram` and c = `linear`. `tolerance` is relative to max cⱼ²/Gⱼⱼ."""
    gram = np.array(gram, dtype=float, order="C")
    size = len(gram)
    beta = np.zeros(size) if start is None else np.array(start, dtype=float)
    diagonal = gram.diagonal()
    scale = np.max(linear**2 / np.where(diagonal > 0, diagonal, np.inf), initial=0)
    l1, ridge = np.full(size, l1, dtype=float), np.full(size, ridge, dtype=float)
    descend(gram, linear - gram @ beta, beta, l1, ridge, bool(scad), float(tolerance * scale))
    return beta


@compiled
def descend(
    gram: Floats,
    gradient: Floats,
    beta: Floats,
    l1: Floats,
    ridge: Floats,
    scad: bool,
    tolerance: float,
) -> int:
    """Move `beta` from where it is to the minimum, in place, and return the number of sweeps.

    All arrays are C-ordered float64. `gram` is symmetric and positive semi-definite, with any
    diagonal. `gradient` must hold c − G·beta on entry (c itself for a start at zero), and it
    does again on return, so a path just calls again with the next penalty. An `l1` of 0 leaves
    a coordinate free, and infinity holds it at zero. SCAD (a = 3.7) gives a local minimum.

    It stops when no coordinate would move by more than Gⱼⱼ·Δ² = `tolerance` (glmnet uses 1e-7
    times the variance of y), or after MAX_SWEEPS. Whenever the sweeps have cost as much as a
    Cholesky factorisation of the non-zero coordinates, it solves for those exactly, so strong
    correlation does not make it crawl.
    """
    size = len(beta)
    work = 0.0
    for sweep in range(1, MAX_SWEEPS):
        moved = active = 0
        for j in range(size):
            curvature = gram[j, j] + ridge[j]
            pull = gradient[j] + gram[j, j] * beta[j]
            new = 0.0
            if abs(pull) > l1[j] and curvature > 0:
                active += 1
                if scad:
                    new = math.copysign(_scad_minimiser(abs(pull), curvature, l1[j]), pull)
                else:
                    new = math.copysign(abs(pull) - l1[j], pull) / curvature
            change = new - beta[j]
            if curvature * change * change > tolerance or (new == 0 and change != 0):
                moved += 1
                beta[j] = new
                for i in range(size):
                    gradient[i] -= change * gram[j, i]
        if moved == 0:
            return sweep
        work += moved * (size + 30.0)
        if work > active * (active * (active / 6 + 20) + size + 30):
            _solve_active(gram, gradient, beta, l1, ridge, scad)
            work = 0.0
    return MAX_SWEEPS


@compiled
def _scad_minimiser(pull: float, curvature: float, level: float) -> float:
    """The t ≥ 0 that minimises ½·curvature·t² − pull·t + SCAD(t; level), for pull > level."""
    shrunk, free = (pull - level) / curvature, pull / curvature
    bent = curvature - 1 / (SCAD_A - 1)
    if bent <= 0:  # two local minima, and the lower one wins
        return free if 2 * pull - level > (SCAD_A + 1) * level * curvature else shrunk
    if shrunk <= level:
        return shrunk
    return free if free >= SCAD_A * level else (pull - SCAD_A * level / (SCAD_A - 1)) / bent


@compiled
def _solve_active(
    gram: Floats, gradient: Floats, beta: Floats, l1: Floats, ridge: Floats, scad: bool
) -> None:
    """Newton steps on the non-zero coordinates. One that reaches a kink is held there."""
    size = len(beta)
    count = 0
    for j in range(size):
        count += beta[j] != 0
    factor = np.empty((count, count))
    members = np.empty(count, np.int64)
    scratch = np.empty((5, size))
    step, slope, low, high, start = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    count = 0
    for j in range(size):
        start[j] = beta[j]
        if beta[j] == 0:
            continue
        # The penalty is quadratic in |b| between `low` and `high`.
        length, pressure, bend = abs(beta[j]), l1[j], 0.0
        low[j], high[j] = (0.0 if l1[j] > 0 else -math.inf), math.inf
        if scad and l1[j] > 0:
            if length <= l1[j]:
                high[j] = l1[j]
            elif length < SCAD_A * l1[j]:
                low[j], high[j], bend = l1[j], SCAD_A * l1[j], -1 / (SCAD_A - 1)
                pressure = (length - SCAD_A * l1[j]) * bend
            else:
                low[j], pressure = SCAD_A * l1[j], 0.0
        slope[j] = gradient[j] - ridge[j] * beta[j] - math.copysign(pressure, beta[j])
        for m in range(count):
            step[m] = gram[j, members[m]]
        _forward(factor, step, count)
        pivot = gram[j, j] * (1 + _DAMPING) + ridge[j] + bend
        for m in range(count):
            factor[m, count] = step[m]
            pivot -= step[m] * step[m]
        if pivot > 0.5 * _DAMPING * gram[j, j]:
            factor[count, count] = math.sqrt(pivot)
            members[count] = j
            count += 1
    while count > 0:
        for m in range(count):
            step[m] = slope[members[m]]
        _forward(factor, step, count)
        for m in range(count - 1, -1, -1):
            total = step[m]
            for i in range(np.uint64(m + 1), np.uint64(count)):
                total -= factor[m, i] * step[i]
            step[m] = total / factor[m, m]
        share, blocked, kink = 1.0, -1, 0.0
        for m in range(count):
            j = members[m]
            sign = math.copysign(1.0, start[j])
            bound = sign * (high[j] if sign * step[m] > 0 else low[j])
            if abs(bound - beta[j]) < share * abs(step[m]):
                share, blocked, kink = abs(bound - beta[j]) / abs(step[m]), m, bound
        for m in range(count):
            beta[members[m]] += share * step[m]
            slope[members[m]] *= 1 - share
        if blocked < 0:
            break
        beta[members[blocked]] = kink
        count -= 1
        for m in range(blocked, count):
            members[m] = members[m + 1]
        _drop_column(factor, blocked, count)
    for j in range(size):
        change = beta[j] - start[j]
        if change != 0:
            for i in range(size):
                gradient[i] -= change * gram[j, i]


@compiled
def _forward(factor: Floats, vector: Floats, count: int) -> None:
    """Solve Rᵀv = `vector` in place, for the upper triangle R of `factor`."""
    for m in range(count):
        value = vector[m] / factor[m, m]
        vector[m] = value
        for i in range(np.uint64(m + 1), np.uint64(count)):
            vector[i] -= value * factor[m, i]


@compiled
def _drop_column(factor: Floats, column: int, count: int) -> None:
    """Close the gap, then rotate the factor back to a triangle of `count` columns."""
    for m in range(count + 1):
        for i in range(max(column, m - 1), count):
            factor[m, i] = factor[m, i + 1]
    for m in range(column, count):
        length = math.hypot(factor[m, m], factor[m + 1, m])
        cosine, sine = factor[m, m] / length, factor[m + 1, m] / length
        for i in range(np.uint64(m), np.uint64(count)):
            upper, lower = factor[m, i], factor[m + 1, i]
            factor[m, i] = cosine * upper + sine * lower
            factor[m + 1, i] = cosine * lower - sine * upper
