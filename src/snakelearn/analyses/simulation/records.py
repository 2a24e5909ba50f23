"""What a shard keeps of one method's repetitions: their measures and non-zero estimates."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from snakelearn.arrays import Floats, Ints

MEASURES = ("l1", "l2", "selected", "false_negatives", "exact_recovery")


class Records(NamedTuple):
    measures: Floats  # indexed [repetition, measure]; NaN where the method failed
    failures: list[str]  # why it failed, or ""
    sizes: Ints  # how many of `columns` and `values` belong to each repetition
    columns: Ints
    values: Floats

    @classmethod
    def of_estimate(cls, estimate: Floats, truth: Floats) -> Self:
        error = estimate - truth
        (columns,) = estimate.nonzero()
        found = np.count_nonzero(truth[columns])
        missed = np.count_nonzero(truth) - found
        exact = missed == 0 and found == len(columns)
        measures = [np.abs(error).sum(), np.sqrt((error**2).sum()), len(columns), missed, exact]
        sizes = np.array([len(columns)])
        return cls(np.array([measures]), [""], sizes, columns.astype(np.int32), estimate[columns])

    @classmethod
    def of_failure(cls, reason: str) -> Self:
        unknown = np.full((1, len(MEASURES)), np.nan)
        return cls(unknown, [reason], np.array([0]), np.zeros(0, np.int32), np.zeros(0))

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        measures, failures, sizes, columns, values = zip(*pieces, strict=True)
        return cls(
            np.concatenate(measures),
            [reason for reasons in failures for reason in reasons],
            np.concatenate(sizes),
            np.concatenate(columns),
            np.concatenate(values),
        )

    def between(self, start: int, stop: int) -> "Records":
        rows = slice(start, stop)
        entries = slice(self.sizes[:start].sum(), self.sizes[:stop].sum())
        return Records(
            self.measures[rows],
            self.failures[rows],
            self.sizes[rows],
            self.columns[entries],
            self.values[entries],
        )
