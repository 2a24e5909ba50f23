"""Two nearest-neighbour rules, on one feature or on many. Ties go to the later class.

- density: the largest prior × density, nᶜ/n × k/(nᶜ·Vᶜ), where Vᶜ is the volume of the ball
  that reaches the k-th nearest row of the class. A class with fewer rows uses all that it has.
  Among classes whose ball is a point, the one with most rows on that point wins.
- vote: the commonest class among the k nearest rows. Rows at the same distance as the k-th
  share the places that are left, so the order of the rows never matters.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from snakelearn.arrays import Bools, Floats, Ints
from snakelearn.methods.kernels import squared_distances

Rule = Literal["density", "vote"]

# Distances this close, relatively, are equal: 0.3 − 0.2 and 0.2 − 0.1 differ in floating point.
_TIE = 1e-6
_DISTANCES_AT_ONCE = 2**21


def predict_neighbours(x: Floats, y: Ints, points: Floats, rule: Rule, ks: Sequence[int]) -> Ints:
    """The class of each point (down) for each k (across)."""
    labels = np.unique(y)
    groups = [x[y == label] for label in labels]
    score = _density_scores if rule == "density" else _vote_scores
    blocks = [_Line(groups, points)] if x.shape[1] == 1 else _spaces(groups, points)
    sizes = np.array([len(group) for group in groups])
    return labels[np.concatenate([last_largest(score(b, np.array(ks), sizes)) for b in blocks])]


def choose_neighbours(x: Floats, y: Ints, rule: Rule, validation: list[Bools]) -> int:
    """The k with fewest errors on the `validation` sets, from 1 up to half of the rows.

    Of equally good values it takes the largest, which gives the smoothest rule.
    """
    if not validation:
        return 1
    most = max(min(np.sum(~rows) for rows in validation) // 2, 1)
    ks = sorted({int(1.4**step) | 1 for step in range(int(np.log(most) / np.log(1.4)) + 1)})
    hits = sum(
        np.sum(predict_neighbours(x[~rows], y[~rows], x[rows], rule, ks) == y[rows, None], axis=0)
        for rows in validation
    )
    return ks[last_largest(np.asarray(hits))]


def last_largest(scores: Floats) -> Ints:
    """The position of the largest score along the first axis; of tied ones, the last."""
    return len(scores) - 1 - (scores >= scores.max(axis=0) - _TIE)[::-1].argmax(axis=0)


def kth_distance_on_line(ordered: Floats, points: Floats, k: int) -> Floats:
    """The distance from each point to its k-th nearest value."""
    # The k nearest are adjacent, and their window slides on at each of these midpoints.
    start = np.searchsorted((ordered[:-k] + ordered[k:]) / 2, points)
    return np.maximum(points - ordered[start], ordered[start + k - 1] - points)


class _Line:
    """Neighbours on one feature, found by bisection."""

    dimension = 1

    def __init__(self, groups: list[Floats], points: Floats) -> None:
        self.groups = [np.sort(group[:, 0]) for group in groups]
        self.points = points

    def radii(self, ks: Ints, group: int | None = None) -> Floats:
        """Each point's distance to its k-th nearest row, of one class or of any."""
        ordered = np.sort(np.concatenate(self.groups)) if group is None else self.groups[group]
        return np.column_stack([kth_distance_on_line(ordered, self.points[:, 0], k) for k in ks])

    def within(self, radii: Floats, group: int) -> Ints:
        """How many rows of a class are no further from each point than its radii."""
        ordered = self.groups[group]
        last = np.searchsorted(ordered, self.points + radii, "right")
        return np.maximum(last - np.searchsorted(ordered, self.points - radii), 0)


class _Space:
    """The same on several features, from each point's sorted distances to each class."""

    def __init__(self, groups: list[Floats], points: Floats) -> None:
        self.dimension = points.shape[1]
        self.squares = []
        for group in groups:
            squares = squared_distances(points, group, np.float32)
            # Rounding leaves a copy of a row slightly apart from it.
            squares[squares < 1e-12 * np.ptp(group, axis=0).max() ** 2] = 0
            squares.sort(axis=1)
            self.squares.append(squares)

    def radii(self, ks: Ints, group: int | None = None) -> Floats:
        if group is None:
            squares = np.sort(np.hstack([each[:, : ks.max()] for each in self.squares]), axis=1)
        else:
            squares = self.squares[group]
        return np.sqrt(squares[:, ks - 1], dtype=float)

    def within(self, radii: Floats, group: int) -> Ints:
        squares, limits = self.squares[group], radii * np.abs(radii)
        size = squares.shape[1]
        before_row = size * np.arange(len(squares))[:, None] - 1
        count = np.zeros(radii.shape, dtype=int)
        for power in reversed(range(size.bit_length())):  # bisection in every row at once
            trial = np.minimum(count + 2**power, size)
            count = np.where(squares.take(before_row + trial) <= limits, trial, count)
        return count


def _spaces(groups: list[Floats], points: Floats) -> Iterator[_Space]:
    step = max(_DISTANCES_AT_ONCE // sum(map(len, groups)), 256)
    return (_Space(groups, points[start : start + step]) for start in range(0, len(points), step))


def _density_scores(neighbours: _Line | _Space, ks: Ints, sizes: Ints) -> Floats:
    """Indexed [class, point, k]: the logarithm of (k/Vᶜ)^(1/d), up to a constant."""
    scores = []
    for group, size in enumerate(sizes):
        used = np.minimum(ks, size)
        radii = neighbours.radii(used, group)
        finite = np.log(used) / neighbours.dimension - np.log(np.where(radii > 0, radii, 1))
        copies = neighbours.within(np.zeros((len(radii), 1)), group)
        scores.append(np.where(radii > 0, finite, 1000 + copies))  # no logarithm reaches 1000
    return np.array(scores)


def _vote_scores(neighbours: _Line | _Space, ks: Ints, sizes: Ints) -> Floats:
    """Indexed [class, point, k]: the votes."""
    ks = np.minimum(ks, sizes.sum())
    radii = neighbours.radii(ks)
    inner, outer = np.where(radii > 0, radii * (1 - _TIE), -1), radii * (1 + _TIE)
    closer = np.array([neighbours.within(inner, group) for group in range(len(sizes))])
    tied = np.array([neighbours.within(outer, group) for group in range(len(sizes))]) - closer
    return closer + tied * (ks - closer.sum(axis=0)) / np.maximum(tied.sum(axis=0), 1)
