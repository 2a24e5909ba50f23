"""Running totals over one scenario's repetitions, and the tables that they give."""

from itertools import combinations

import numpy as np
import pandas as pd

from snakelearn.analyses.simulation.records import MEASURES, Records
from snakelearn.arrays import Floats

JACKKNIFE_GROUPS = 10
MOST_NULL_VARIABLES = 1000
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


class Moments:
    """Means and their standard errors, from blocks of rows in which NaN marks a gap."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.count, self._total, self._squares = np.zeros((3, *shape))

    def add(self, block: Floats) -> None:
        count, total = (~np.isnan(block)).sum(axis=0), np.nansum(block, axis=0)
        mean = total / np.maximum(count, 1)
        shift = mean - self._total / np.maximum(self.count, 1)
        between = shift**2 * count * self.count / np.maximum(count + self.count, 1)
        self._squares += np.nansum((block - mean) ** 2, axis=0) + between
        self.count += count
        self._total += total

    def mean(self) -> Floats:
        return _ratio(self._total, self.count)

    def se(self) -> Floats:
        return np.sqrt(_ratio(self._squares, self.count * (self.count - 1)))


class Tally:
    def __init__(self, methods: list[str], truth: Floats) -> None:
        self.methods, self.truth = methods, truth
        self.pairs = np.array(list(combinations(range(len(methods)), 2)), int).reshape(-1, 2)
        self.reps = 0
        self.measures = Moments((len(methods), len(MEASURES)))
        self.differences = Moments((len(self.pairs), len(MEASURES)))
        self.selections = np.zeros((len(methods), len(truth)))
        self.sums = np.zeros((len(methods), JACKKNIFE_GROUPS, len(truth)))
        self.group_sizes = np.zeros((len(methods), JACKKNIFE_GROUPS))
        self.first_failure: dict[str, str] = {}
        self.quantiles: dict[str, Floats] = {}  # of the first block, indexed [quantile, measure]

    def add(self, block: list[Records]) -> None:
        """The next repetitions, with one item for each method."""
        measures = np.stack([records.measures for records in block], axis=1)
        self.measures.add(measures)
        self.differences.add(measures[:, self.pairs[:, 0]] - measures[:, self.pairs[:, 1]])
        groups = (self.reps + np.arange(len(measures))) % JACKKNIFE_GROUPS
        for k, (method, records) in enumerate(zip(self.methods, block, strict=True)):
            fitted = ~np.isnan(records.measures[:, 0])
            self.selections[k] += np.bincount(records.columns, minlength=len(self.truth))
            np.add.at(self.sums[k], (groups.repeat(records.sizes), records.columns), records.values)
            self.group_sizes[k] += np.bincount(groups[fitted], minlength=JACKKNIFE_GROUPS)
            if not fitted.all():
                self.first_failure.setdefault(method, records.failures[fitted.argmin()])
            if self.reps == 0 and fitted.any():
                self.quantiles[method] = np.quantile(records.measures[fitted], QUANTILES, axis=0)
        self.reps += len(measures)

    def summary(self) -> pd.DataFrame:
        failed = self.reps - self.measures.count[:, 0].astype(int)
        columns = {"method": self.methods, "reps": self.reps, "failed": failed}
        bias = pd.DataFrame(self._bias(k) for k in range(len(self.methods)))
        return pd.DataFrame(columns | _means_and_errors(self.measures)).join(bias)

    def differences_table(self) -> pd.DataFrame:
        """`method` less `versus`, over the repetitions in which neither failed."""
        first, second = np.array(self.methods)[self.pairs.T]
        count = self.differences.count[:, 0].astype(int)
        columns = {"method": first, "versus": second, "reps": count}
        return pd.DataFrame(columns | _means_and_errors(self.differences))

    def variables(self, correlations: Floats) -> pd.DataFrame:
        """The true variables, and the others that were selected most often."""
        nulls = np.flatnonzero(self.truth == 0)
        popular = nulls[np.argsort(-self.selections[:, nulls].sum(axis=0), kind="stable")]
        shown = np.union1d(np.flatnonzero(self.truth), popular[:MOST_NULL_VARIABLES])
        fits = self.measures.count[:, :1]
        share = _ratio(self.selections[:, shown], fits)
        return pd.DataFrame(
            {
                "method": np.repeat(self.methods, len(shown)),
                "variable": np.tile(shown + 1, len(self.methods)),
                "coefficient": np.tile(self.truth[shown], len(self.methods)),
                "correlation": np.tile(correlations[shown], len(self.methods)),
                "selected": share.ravel(),
                "selected_se": np.sqrt(_ratio(share * (1 - share), fits - 1)).ravel(),
                "mean_estimate": _ratio(self.sums.sum(axis=1)[:, shown], fits).ravel(),
            }
        )

    def _bias(self, k: int) -> dict[str, float]:
        """Both norms of the averaged estimate's error, with grouped jackknife standard errors."""
        used = self.group_sizes[k] > 0
        sums, sizes = self.sums[k, used], self.group_sizes[k, used, None]
        error = _ratio(sums.sum(axis=0), sizes.sum(axis=0)) - self.truth
        without = _ratio(sums.sum(axis=0) - sums, sizes.sum() - sizes) - self.truth
        row = {}
        for order in (1, 2):
            norms = np.linalg.norm(without, order, axis=1)
            row[f"bias_l{order}"] = float(np.linalg.norm(error, order, axis=0))
            se = norms.std() * np.sqrt(len(norms) - 1) if len(norms) > 1 else np.nan
            row[f"bias_l{order}_se"] = float(se)
        return row


def _means_and_errors(moments: Moments) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    for name, mean, se in zip(MEASURES, moments.mean().T, moments.se().T, strict=True):
        columns |= {name: mean, f"{name}_se": se}
    return columns


def _ratio(total: Floats, count: Floats) -> Floats:
    """NaN where nothing was counted."""
    return total / np.where(count > 0, count, np.nan)
