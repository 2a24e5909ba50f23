"""One column of a user's table, as numbers or as categories."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from snakelearn.arrays import Floats
from snakelearn.datasets.cells import Cells
from snakelearn.datasets.labels import read_labels
from snakelearn.datasets.numerals import read_numbers
from snakelearn.datasets.unsuitable import Reason, are_dates, why_not_labels, why_not_numbers


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    values: Floats  # numbers, or positions in `levels`; NaN where a value is missing
    levels: list[str] | None
    reason: Reason | None  # why it would make a poor feature
    problem: tuple[int, str] | None  # a row that cannot be read, and why
    notes: list[str] = field(default_factory=list)

    @property
    def blank(self) -> bool:
        return self.reason in (Reason.EMPTY, Reason.CONSTANT)

    def usable(self, cells: Cells) -> Self:
        """A bad cell is an error only in a column that is used."""
        if self.problem:
            raise cells.cell_error(self.index, *self.problem)
        return self

    def decoded(self) -> np.ndarray:
        """The numbers or the labels of a column with no gaps."""
        if self.levels is None:
            return self.values
        return np.array(self.levels, dtype=object)[self.values.astype(int)]

    def encoded(self) -> dict[str, Floats]:
        """Its features: an indicator for each level, or for the second of only two."""
        if not self.levels:
            return {self.name: self.values}
        gaps = np.isnan(self.values)
        return {
            f"{self.name}={level}": np.where(gaps, np.nan, self.values == code)
            for code, level in enumerate(self.levels)
            if code or len(self.levels) != 2
        }

    def restates(self, target: Self) -> bool:
        """Whether it equals the target, or has one value for each of the target's classes."""
        if np.array_equal(self.values, target.values):
            return True
        if (self.values[target.values == target.values[0]] != self.values[0]).any():
            return False
        pairs = len(np.unique(self.values + 1j * target.values))
        classes = len(np.unique(target.values))
        return pairs == classes == len(np.unique(self.values)) <= len(self.values) / 5


def read_column(cells: Cells, index: int, categorical: bool, missing: list[str]) -> Column:
    name = cells.names[index]
    numbers = None if categorical else read_numbers(cells, index, missing)
    if numbers and numbers.problem:
        sample = cells.columns[index].drop_null()[:200].to_pylist()
        numbers = None if are_dates(list(map(str, sample))) else numbers  # such as 31.01.2024
    if numbers:
        reason = why_not_numbers(name, numbers.values)
        notes = [f"'{name}' is read as numbers, without its '{numbers.unit}'."] * bool(numbers.unit)
        return Column(name, index, numbers.values, None, reason, numbers.problem, notes)
    labels = read_labels(cells, index, as_written=categorical)
    reason = None if categorical and len(labels.levels) > 1 else why_not_labels(name, labels)
    values = np.where(labels.codes < 0, np.nan, labels.codes)
    return Column(name, index, values, labels.levels, reason, labels.problem, labels.notes)
