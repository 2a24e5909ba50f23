"""Find the rows that must stay on one side of every split."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from snakelearn.arrays import Floats, Ints
from snakelearn.report.wording import counted

# Repeats count as coincidence when chance alone would give a twin to this share of all rows,
_COMMON_BY_CHANCE = 0.1
# and accounts for this share of the rows that have one.
_EXPLAINED_BY_CHANCE = 0.8


class Together(NamedTuple):
    copies: Ints
    groups: Ints | None
    notes: list[str]


def rows_together(values: Floats, group: pd.Series | None = None) -> Together:
    """`values` holds each feature as one column, a category as its number."""
    copies, notes = _copies(values)
    if group is None:
        return Together(copies, None, notes)
    named, names = pd.factorize(group)
    groups = _linked(named, copies)
    notes.append(
        f"The rows of each of {counted(len(names), 'group')} ('{group.name}') stay together."
    )
    if groups.max() + 1 < len(names):
        notes.append(f"Groups that share a duplicate row are merged, leaving {groups.max() + 1:,}.")
    return Together(copies, groups, notes)


def _copies(values: Floats) -> tuple[Ints, list[str]]:
    comparable = values + 0.0  # which gives −0 the bytes of 0
    comparable[np.isnan(values)] = np.inf
    copies = pd.factorize(np.array([row.tobytes() for row in comparable], dtype=object))[0]
    rows, repeats = len(copies), len(copies) - int(copies.max()) - 1
    if not repeats:
        return copies, []
    found = f"{counted(repeats, 'row repeats', 'rows repeat')} the features of an earlier row."
    twinned = np.mean(np.bincount(copies)[copies] > 1)
    if _twinned_by_chance(comparable) >= max(_COMMON_BY_CHANCE, _EXPLAINED_BY_CHANCE * twinned):
        # Holding out every row of a pattern would test only on patterns never trained on.
        why = "The features take so few values that chance explains this, so rows are split freely."
        return np.arange(rows), [f"{found} {why}"]
    return copies, [f"{found} All are kept, and duplicates never straddle a split."]


def _twinned_by_chance(values: Floats) -> float:
    """The share of rows expected to equal another row, were the columns independent."""
    others = len(values) - 1
    match = np.ones(len(values))
    for column in values.T:
        codes = pd.factorize(column)[0]
        match *= (np.bincount(codes)[codes] - 1) / others
    return float(np.mean(1 - (1 - match) ** others))


def _linked(groups: Ints, copies: Ints) -> Ints:
    """Group numbers in which groups that hold copies of one row are one group."""
    group_of_original = groups[np.unique(copies, return_index=True)[1]][copies]
    if (group_of_original == groups).all():
        return groups
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(groups)), (groups, group_of_original)), (groups.max() + 1,) * 2)
    return csgraph.connected_components(links, directed=False)[1][groups].astype(np.int64)
